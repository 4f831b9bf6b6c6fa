package dev.ucc.core.progress;

import dev.ucc.net.Quietly;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that advances posted calls while nobody waits, and answers peers. For a while after
 * each request it looks in often, so that {@code post} need not pay for waking it. It runs no code
 * of the user's but operators. Thread-safe.
 */
final class BackgroundThread {
  /** When the next turn is due. */
  enum Next {
    /** Something has just moved. */
    SOON,
    /** Something is pending, but stands still. */
    BACKING_OFF,
    /** Nothing is pending, or another thread sees to it. */
    LATER
  }

  /** One turn, which never throws. */
  interface Turn {
    /** Takes the time since anything was last requested or moved. */
    Next take(long idleNanos);
  }

  private static final long ALERT_NANOS = 500_000;
  private static final long ALERT_FOR_NANOS = 10_000_000;
  private static final long DOZE_NANOS = 50_000_000;

  private final Thread thread;
  private final Turn turn;
  private volatile boolean requested;
  private volatile boolean dozing;
  private volatile boolean stopped;

  BackgroundThread(String name, Turn turn) {
    this.turn = turn;
    thread = Thread.ofPlatform().name(name).daemon().unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  /** Asks for a turn within {@link #ALERT_NANOS}. */
  void request() {
    if (!requested) {
      // The thread sets dozing and then reads this. This does the reverse, so one sees the other.
      requested = true;
      if (dozing) {
        LockSupport.unpark(thread);
      }
    }
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
    if (thread.isAlive()) {
      Quietly.join(thread, Duration.ofSeconds(2));
    }
  }

  private void run() {
    long activeNanos = System.nanoTime() - ALERT_FOR_NANOS;
    while (!stopped) {
      long now = System.nanoTime();
      activeNanos = requested ? now : activeNanos;
      requested = false;
      Next next = turn.take(now - activeNanos);
      now = System.nanoTime();
      activeNanos = next == Next.SOON ? now : activeNanos;
      long idleNanos = now - activeNanos;
      long nanos = next == Next.BACKING_OFF ? IdleStrategy.parkNanos(idleNanos) : DOZE_NANOS;
      nanos = idleNanos < ALERT_FOR_NANOS ? Math.min(nanos, ALERT_NANOS) : nanos;
      dozing = nanos > ALERT_NANOS;
      Thread.interrupted(); // An operator may have left an interrupt, and parking would then spin.
      if (!dozing || !requested) {
        LockSupport.parkNanos(this, nanos);
      }
      dozing = false;
    }
  }
}
