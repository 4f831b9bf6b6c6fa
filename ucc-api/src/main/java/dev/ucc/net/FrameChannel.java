package dev.ucc.net;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Length-prefixed frames on a non-blocking socket. One selector thread reads and flushes; any
 * thread may send, and never blocks.
 */
public final class FrameChannel {
  private final SelectionKey key;
  private final SocketChannel socket;
  private final @Nullable TlsStream tls;
  private final int maxFrameBytes;
  private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
  private final Queue<ByteBuffer> unsent = new ArrayDeque<>();
  private byte[] incoming = {};
  private @Nullable ByteBuffer unread;

  FrameChannel(NioEndpoint endpoint, int maxFrameBytes) {
    this.key = endpoint.key().interestOps(SelectionKey.OP_READ);
    this.socket = endpoint.socket();
    this.tls = endpoint.tls();
    this.maxFrameBytes = maxFrameBytes;
  }

  /** Returns the next frame, or null if it has not all arrived. */
  byte @Nullable [] readFrame() throws IOException {
    if (!fill(length)) {
      return null;
    }
    int bytes = length.getInt(0);
    if (bytes < 0 || bytes > maxFrameBytes) {
      throw new IOException("a frame of " + bytes + " bytes is over the limit of " + maxFrameBytes);
    }
    byte[] frame = readExactly(bytes);
    if (frame != null) {
      length.clear();
    }
    return frame;
  }

  /** Returns the next bytes, with no length before them, or null until all have arrived. */
  private byte @Nullable [] readExactly(int bytes) throws IOException {
    if (unread == null) {
      incoming = new byte[bytes];
      unread = ByteBuffer.wrap(incoming);
    }
    if (!fill(unread)) {
      return null;
    }
    unread = null;
    return incoming;
  }

  private boolean fill(ByteBuffer buffer) throws IOException {
    if (buffer.hasRemaining() && (tls == null ? socket.read(buffer) : decrypt(tls, buffer)) < 0) {
      throw new EOFException("the connection was closed");
    }
    return !buffer.hasRemaining();
  }

  /** Synchronized, since the session also writes when it renews a key. */
  private synchronized int decrypt(TlsStream session, ByteBuffer buffer) throws IOException {
    int count = session.read(MemorySegment.ofBuffer(buffer), 0, buffer.remaining());
    buffer.position(buffer.position() + Math.max(0, count));
    return count;
  }

  /** Returns whether there may be more to read than the selector knows of. */
  synchronized boolean hasInput() {
    return tls != null && tls.hasInput();
  }

  /** Returns whether the socket has all of the bytes. */
  private boolean write(ByteBuffer bytes) throws IOException {
    if (tls == null) {
      socket.write(bytes);
      return !bytes.hasRemaining();
    }
    int taken = tls.write(MemorySegment.NULL, MemorySegment.ofBuffer(bytes), 0, bytes.remaining());
    bytes.position(bytes.position() + taken);
    return !bytes.hasRemaining() && tls.flush();
  }

  public void sendFrame(byte[] frame) {
    send(framed(frame));
  }

  /** Returns a frame as it is sent, so that many channels can share one copy. */
  public static byte[] framed(byte[] frame) {
    return new WireWriter().put(frame).toBytes();
  }

  public void send(byte[] bytes) {
    send(ByteBuffer.wrap(bytes));
  }

  public synchronized void send(ByteBuffer bytes) {
    unsent.add(bytes);
    if (unsent.size() == 1) {
      flush();
    }
  }

  /** Writes what the socket takes. A broken socket is left for the reading side to report. */
  synchronized void flush() {
    try {
      for (ByteBuffer next = unsent.peek(); next != null; next = unsent.peek()) {
        if (!write(next)) {
          key.interestOpsOr(SelectionKey.OP_WRITE);
          key.selector().wakeup();
          return;
        }
        unsent.remove();
      }
      key.interestOpsAnd(~SelectionKey.OP_WRITE);
    } catch (IOException | CancelledKeyException e) {
      unsent.clear();
    }
  }

  /** Has the connection break once the other host has been silent for so long. */
  public void keepAlive(int limitSeconds) throws IOException {
    KeepAlive.set(socket, limitSeconds);
  }

  public void close() {
    Quietly.close(socket);
  }
}
