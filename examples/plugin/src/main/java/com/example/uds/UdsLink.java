package com.example.uds;

import dev.ucc.spi.Link;
import java.io.Closeable;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A socket as a link. A channel takes only byte buffers, and a segment over a {@code float[]} has
 * none, so the bytes pass through a buffer in each direction.
 */
final class UdsLink implements Link {
  private static final int BODY_BYTES = 64 * 1024;
  private static final int HEADER_BYTES = 128;

  private final Dial dial;
  private final Selector selector;
  private final ByteBuffer outbox = ByteBuffer.allocateDirect(HEADER_BYTES + BODY_BYTES);
  private final MemorySegment outgoing = MemorySegment.ofBuffer(outbox);
  private final ByteBuffer inbox = ByteBuffer.allocateDirect(BODY_BYTES);
  private final MemorySegment incoming = MemorySegment.ofBuffer(inbox);
  private @Nullable SocketChannel channel;

  UdsLink(Dial dial, Selector selector) {
    this.dial = dial;
    this.selector = selector;
    inbox.limit(0);
  }

  @Override
  public boolean open() throws IOException {
    if (channel == null) {
      channel = dial.poll();
      if (channel == null) {
        return false;
      }
      dial.close();
      channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
    return true;
  }

  @Override
  public int maxBodyBytes() {
    return BODY_BYTES;
  }

  @Override
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    SocketChannel socket = Objects.requireNonNull(channel);
    int headerBytes = (int) header.byteSize();
    // If the body's arena is closed, this throws before the socket has seen a byte.
    MemorySegment.copy(header, 0, outgoing, 0, headerBytes);
    MemorySegment.copy(body, offset, outgoing, headerBytes, length);
    int taken = socket.write(outbox.clear().limit(headerBytes + length));
    if (outbox.hasRemaining()) {
      socket.keyFor(selector).interestOps(SelectionKey.OP_READ | SelectionKey.OP_WRITE);
    }
    return taken;
  }

  @Override
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    if (!inbox.hasRemaining()) {
      // Bytes read ahead would lie here unseen by the selector, so take only what is asked for.
      int count =
          Objects.requireNonNull(channel).read(inbox.clear().limit(Math.min(length, BODY_BYTES)));
      inbox.flip();
      if (count <= 0) {
        return count;
      }
    }
    int count = Math.min(length, inbox.remaining());
    // If the destination's arena is closed, this throws and the bytes wait for the next read.
    MemorySegment.copy(incoming, inbox.position(), destination, offset, count);
    inbox.position(inbox.position() + count);
    return count;
  }

  @Override
  public void close() {
    closeQuietly(dial);
    closeQuietly(channel);
  }

  static void closeQuietly(@Nullable Closeable resource) {
    try {
      if (resource != null) {
        resource.close();
      }
    } catch (IOException e) {
      System.getLogger("com.example.uds").log(System.Logger.Level.WARNING, "closing failed", e);
    }
  }
}
