package dev.ucc.tools.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Copies one stream of one rank, on a thread of its own. Thread-safe. */
public final class Pump {
  /** Where the bytes go. A slow one holds the pump up. */
  public interface Sink {
    /** Takes the first bytes of an array, which the caller then uses again. */
    void write(byte[] bytes, int length) throws InterruptedException;

    /** Says that the stream has ended. */
    void close() throws InterruptedException;
  }

  /** How long a pipe may stay silent after its rank, kept open by a background child. */
  private static final Duration LINGER = Duration.ofSeconds(1);

  private static final int PIPE_BYTES = 64 * 1024;

  private final InputStream in;
  private final Sink out;
  private final @Nullable String unwantedLine;
  private final Thread thread;
  private volatile boolean reading;
  private volatile long readingSinceNanos;

  private Pump(String name, InputStream in, Sink out, @Nullable String unwantedLine) {
    this.in = in;
    this.out = out;
    this.unwantedLine = unwantedLine;
    this.thread = Thread.ofPlatform().name(name).daemon().unstarted(this::copy);
  }

  /** Starts to copy all but {@code unwantedLine}, which has to be written to the pipe at once. */
  public static Pump start(String name, InputStream in, Sink out, @Nullable String unwantedLine) {
    Pump pump = new Pump(name, in, out, unwantedLine);
    pump.thread.start();
    return pump;
  }

  /**
   * Waits for all that a rank wrote before it ended, however slow the destination is, and returns
   * whether the stream has ended too.
   */
  boolean catchUp(long endedNanos) throws InterruptedException {
    while (!thread.join(Duration.ofMillis(20))) {
      long now = System.nanoTime();
      if (reading && Math.min(now - endedNanos, now - readingSinceNanos) > LINGER.toNanos()) {
        return false;
      }
    }
    return true;
  }

  /** Catches up, and shows an unfinished last line. */
  public void drain(long endedNanos) throws InterruptedException {
    if (!catchUp(endedNanos)) {
      out.close();
    }
  }

  private void copy() {
    byte[] bytes = new byte[PIPE_BYTES];
    try {
      for (int length; (length = read(bytes)) >= 0; ) {
        out.write(bytes, withoutUnwantedLine(bytes, length));
      }
      out.close();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private int read(byte[] bytes) {
    readingSinceNanos = System.nanoTime();
    reading = true;
    try {
      return in.read(bytes);
    } catch (IOException _) {
      return -1; // Reading a pipe fails only once the JDK has closed it.
    } finally {
      reading = false;
    }
  }

  /** Cuts the unwanted line out of the bytes, and returns how many are left. */
  private int withoutUnwantedLine(byte[] bytes, int length) {
    if (unwantedLine == null) {
      return length;
    }
    String text = "\n" + new String(bytes, 0, length, ISO_8859_1);
    String unwanted = "\n" + unwantedLine + "\n";
    while (text.contains(unwanted)) {
      text = text.replace(unwanted, "\n");
    }
    int left = text.length() - 1;
    System.arraycopy(text.getBytes(ISO_8859_1), 1, bytes, 0, left);
    return left;
  }
}
