package dev.ucc.tools.remote;

import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The reading end of a {@link AgentConnection}'s stream, for one thread. A read never joins two
 * pieces, so the reader sees the writes that a local pipe would have shown it.
 */
final class StreamReader extends InputStream {
  private final BlockingQueue<byte[]> pieces = new LinkedBlockingQueue<>();
  private final Runnable onConsumed;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private boolean ended;

  StreamReader(Runnable onConsumed) {
    this.onConsumed = onConsumed;
  }

  /** Adds a piece that is not empty. Any thread may call it. */
  void add(byte[] piece) {
    pieces.add(piece);
  }

  /** Ends the stream after what it holds. Any thread may call it. */
  void end() {
    pieces.add(new byte[0]);
  }

  @Override
  public int read() throws InterruptedIOException {
    return fill() ? current.get() & 0xff : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws InterruptedIOException {
    if (!fill()) {
      return -1;
    }
    int count = Math.min(length, current.remaining());
    current.get(bytes, offset, count);
    return count;
  }

  private boolean fill() throws InterruptedIOException {
    if (!ended && !current.hasRemaining()) {
      try {
        current = ByteBuffer.wrap(pieces.take());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException();
      }
      ended = !current.hasRemaining();
      onConsumed.run();
    }
    return !ended;
  }
}
