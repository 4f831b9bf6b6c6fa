package dev.ucc.tl.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.jit.SegmentCopy;
import dev.ucc.net.Endpoint;
import dev.ucc.net.TlsStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A TCP socket that never blocks. This class moves any kind of memory by copying it through the
 * {@link CopyBuffer} buffer; a subclass may know a shorter way.
 *
 * <p>Sockets have {@code TCP_NODELAY} and keep-alive. Their buffer sizes are left alone, because
 * setting one turns off the kernel's tuning and caps it far lower.
 */
abstract class Connection implements Endpoint {
  // Probes come often enough to keep a firewall's entry, but give up only after an hour: it is for
  // the core's deadline to say how long a network may be cut.
  static final int KEEP_ALIVE_IDLE_SECONDS = 60;
  static final int KEEP_ALIVE_INTERVAL_SECONDS = 30;
  static final int KEEP_ALIVE_PROBES = 120;

  /** How much to copy at first for a socket that was full, and so will probably take nothing. */
  private static final int TRIAL_BYTES = 8 * 1024;

  final SocketEvents watch;
  final CopyBuffer staging;

  /** What a link reads and writes instead, if the connection is encrypted. */
  @Nullable TlsStream tls;

  private boolean full;

  /** Bytes that left the socket for a segment that then refused them. */
  private @Nullable MemorySegment undelivered;

  Connection(SocketEvents watch, CopyBuffer staging) {
    this.watch = watch;
    this.staging = staging;
  }

  /** Returns whether a dialled connection is made. Call this only when it is writable. */
  abstract boolean finishConnect() throws IOException;

  /** Sends from the start of the staging buffer, and returns how many bytes went. */
  abstract int sendStaged(int bytes) throws IOException;

  /** Receives to the start of the staging buffer, and returns the count, or -1 at the end. */
  abstract int receiveStaged(int maxBytes) throws IOException;

  /** Does what {@link dev.ucc.spi.Link#write} says, given a range that lies within the body. */
  int write(MemorySegment header, MemorySegment body, long offset, int length) throws IOException {
    int headerBytes = stageHeader(header);
    int piece = Math.min(length, full ? TRIAL_BYTES : CopyBuffer.MAX_BODY_BYTES);
    SegmentCopy.copy(body, offset, staging.segment, headerBytes, piece);
    int sent = sendStaged(headerBytes + piece);
    full = sent < headerBytes + piece;
    for (int done = piece; !full && done < length; done += piece) {
      piece = Math.min(length - done, CopyBuffer.MAX_BODY_BYTES);
      try {
        SegmentCopy.copy(body, offset + done, staging.segment, 0, piece);
      } catch (IllegalStateException arenaClosed) {
        return sent; // The caller must learn what has gone. Its next call throws.
      }
      int taken = sendStaged(piece);
      sent += taken;
      full = taken < piece;
    }
    return sent;
  }

  /** Does what {@link dev.ucc.spi.Link#read} says, given a writable range that is not empty. */
  int read(MemorySegment destination, long offset, int length) throws IOException {
    if (undelivered != null) {
      int count = (int) Math.min(length, undelivered.byteSize());
      SegmentCopy.copy(undelivered, 0, destination, offset, count);
      undelivered = count < undelivered.byteSize() ? undelivered.asSlice(count) : null;
      return count;
    }
    if (!destination.scope().isAlive()) {
      throw new IllegalStateException("read: the destination's arena is closed");
    }
    int count = receiveStaged(Math.min(length, CopyBuffer.MAX_BODY_BYTES));
    if (count > 0) {
      try {
        SegmentCopy.copy(staging.segment, 0, destination, offset, count);
      } catch (IllegalStateException | WrongThreadException e) {
        // Other teams share this stream, so it must lose nothing.
        undelivered = MemorySegment.ofArray(staging.segment.asSlice(0, count).toArray(JAVA_BYTE));
        throw e;
      }
    }
    return count;
  }

  @Override
  public final void await(Interest interest) throws IOException {
    watch.want(interest == Interest.READ, interest == Interest.CONNECT);
  }

  @Override
  public final boolean isConnected() throws IOException {
    return watch.writable && finishConnect();
  }

  @Override
  public final int receive(ByteBuffer bytes) throws IOException {
    if (tls == null && !watch.readable) {
      return 0; // A crowd of callers in their handshakes costs no system calls.
    }
    int wanted = Math.min(bytes.remaining(), CopyBuffer.MAX_BODY_BYTES);
    int count = receiveStaged(wanted);
    watch.readable &= tls != null && count == wanted;
    if (count > 0) {
      bytes.put(staging.buffer.clear().limit(count));
    }
    return count;
  }

  @Override
  public final int send(ByteBuffer bytes) throws IOException {
    int offered = Math.min(bytes.remaining(), CopyBuffer.MAX_BODY_BYTES);
    staging.buffer.clear().put(0, bytes, bytes.position(), offered);
    int count = sendStaged(offered);
    bytes.position(bytes.position() + count);
    return count;
  }

  @Override
  public final void encryptWith(TlsStream session) {
    tls = session;
  }

  /** Returns whether there are bytes to read of which the event loop cannot know. */
  final boolean hasUndelivered() {
    return undelivered != null || (tls != null && tls.hasInput());
  }

  /** Copies a header to the start of the staging buffer, and returns its length. */
  final int stageHeader(MemorySegment header) {
    int bytes = (int) Objects.checkIndex(header.byteSize(), CopyBuffer.MAX_HEADER_BYTES + 1);
    SegmentCopy.copy(header, 0, staging.segment, 0, bytes);
    return bytes;
  }

  @Override
  public final void close() {
    watch.close();
  }
}
