package dev.ucc.monitor;

import dev.ucc.net.Quietly;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Takes a rank's spans, and sends them to the collector from a thread of its own. Thread-safe. */
public final class SpanRecorder {
  private static final int BATCH_SPANS = 4096;
  private static final int MAX_HELD_SPANS = 64 * BATCH_SPANS;
  private static final long SEND_NANOS = 200_000_000;
  private static final long ALIGN_NANOS = 10_000_000_000L;
  private static final int CLOCK_SAMPLES = 8;
  private static final long MIN_WAIT_NANOS = 10_000;
  private static final Span.Label WAIT = new Span.Label(Span.Kind.WAIT, "wait");

  /** The way to the collector. */
  public interface Connection {
    /** Returns false if the collector is silent, and the batch is dropped. */
    boolean send(byte[] batch);

    /** Returns the collector's time, once it has read all that was sent; empty if it is silent. */
    OptionalLong clockNanos();
  }

  private final SpanBatch.Source source;
  private final Connection connection;
  private final Supplier<List<Wait>> waits;
  private final Thread thread;
  private final Object sending = new Object();
  private volatile boolean closed;
  private List<Span> held = new ArrayList<>();
  private long dropped;

  // These belong to whoever sends.
  private long offsetNanos;
  private long alignedNanos = System.nanoTime() - ALIGN_NANOS;

  /** Takes what gives the rank's unfinished operations. */
  public SpanRecorder(SpanBatch.Source source, Connection connection, Supplier<List<Wait>> waits) {
    this.source = source;
    this.connection = connection;
    this.waits = waits;
    thread = Thread.ofPlatform().name("ucc-trace-" + source.rank()).daemon().unstarted(this::run);
  }

  public void start() {
    thread.start();
  }

  /** Takes a span, or drops it if the collector has fallen far behind. */
  public synchronized void add(Span span) {
    if (held.size() == MAX_HELD_SPANS) {
      dropped++;
      return;
    }
    held.add(span);
    if (held.size() == 8 * BATCH_SPANS) {
      LockSupport.unpark(thread);
    }
  }

  /** Takes a wait, unless it is too short to be worth a span. */
  public void addWait(long startNanos, long endNanos) {
    if (endNanos - startNanos >= MIN_WAIT_NANOS) {
      add(Span.of(WAIT, startNanos, endNanos));
    }
  }

  private void run() {
    while (!closed) {
      LockSupport.parkNanos(this, SEND_NANOS);
      flush();
    }
  }

  /** Sends what is held, and waits until the collector has it, but not for a silent one. */
  public void flush() {
    synchronized (sending) {
      long now = System.nanoTime();
      if (now - alignedNanos >= ALIGN_NANOS) {
        alignedNanos = now;
        align();
      }
      List<Span> open =
          waits.get().stream().map(wait -> Span.unfinished(wait, System.nanoTime())).toList();
      List<Span> spans;
      long lost;
      synchronized (this) {
        spans = held;
        lost = dropped;
        held = new ArrayList<>();
        dropped = 0;
      }
      for (int at = 0; at == 0 || at < spans.size(); at += BATCH_SPANS) {
        List<Span> some = spans.subList(at, Math.min(spans.size(), at + BATCH_SPANS));
        boolean sent =
            connection.send(new SpanBatch(source, offsetNanos, lost, open, some).encode());
        lost = sent ? 0 : lost + some.size();
      }
      synchronized (this) {
        dropped += lost;
      }
      var _ = connection.clockNanos();
    }
  }

  /** Takes the offset from the quickest round trip. One within its error is that of one host. */
  private void align() {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < CLOCK_SAMPLES; i++) {
      long before = System.nanoTime();
      OptionalLong theirs = connection.clockNanos();
      long half = (System.nanoTime() - before) / 2;
      if (theirs.isEmpty()) {
        return;
      } else if (half < best) {
        best = half;
        long offset = theirs.getAsLong() - (before + half);
        offsetNanos = Math.abs(offset) <= half + 1 ? 0 : offset;
      }
    }
  }

  /** Ends the thread, and sends the rest. */
  public void close() {
    closed = true;
    LockSupport.unpark(thread);
    Quietly.join(thread, Duration.ofSeconds(10));
    flush();
  }
}
