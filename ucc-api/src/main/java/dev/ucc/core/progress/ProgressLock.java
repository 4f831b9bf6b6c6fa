package dev.ucc.core.progress;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A lock that its holder can be asked for, and that is not reentrant.
 *
 * <p>The JDK's locks wake their longest waiter alone. If that is a virtual thread whose carriers
 * are all busy, the threads behind it wait too. Here platform threads go first.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
final class ProgressLock {
  /** Bounds a wait for which the wake-up went to a thread that cannot run. */
  private static final long RETRY_NANOS = 10_000_000;

  /**
   * For a thread that had no memory to join a queue: shorter than the background thread's pause.
   */
  private static final long UNQUEUED_RETRY_NANOS = 50_000;

  private static final long LENDING_NANOS = 100_000;

  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger waiting = new AtomicInteger();
  private final Queue<Thread> platformThreads = new ConcurrentLinkedQueue<>();
  private final Queue<Thread> virtualThreads = new ConcurrentLinkedQueue<>();
  private final Runnable wakeHolder;
  private volatile boolean wanted;
  private @Nullable Thread holder;

  /** Takes what makes a sleeping holder look at {@link #isWanted}. */
  ProgressLock(Runnable wakeHolder) {
    this.wakeHolder = wakeHolder;
  }

  boolean tryLock() {
    if (!held.compareAndSet(0, 1)) {
      return false;
    }
    holder = Thread.currentThread();
    return true;
  }

  /** Waits for the lock. An interrupt does not end the wait, and is kept. */
  void lock() {
    var _ = lock(Long.MAX_VALUE);
  }

  /** As {@link #lock()}, for about so long. Returns whether it has the lock. */
  boolean lock(long limitNanos) {
    Thread me = Thread.currentThread();
    if (me.equals(holder)) {
      throw new IllegalStateException("an operator or a transport must not call a team");
    }
    Queue<Thread> queue = me.isVirtual() ? virtualThreads : platformThreads;
    long retryNanos = RETRY_NANOS;
    try {
      queue.add(me);
    } catch (OutOfMemoryError _) {
      retryNanos = UNQUEUED_RETRY_NANOS; // Nobody will wake this thread.
    }
    waiting.incrementAndGet();
    boolean interrupted = false;
    long startNanos = System.nanoTime();
    boolean locked = tryLock();
    while (!locked && System.nanoTime() - startNanos < limitNanos) {
      wanted = true;
      wakeHolder.run();
      LockSupport.parkNanos(this, retryNanos);
      interrupted |= Thread.interrupted();
      locked = tryLock();
    }
    try {
      queue.remove(me);
    } catch (OutOfMemoryError _) {
      // The JVM allocates when it first runs a queue's code. A stale entry only wastes wake-ups.
    }
    wanted = waiting.decrementAndGet() > 0;
    if (interrupted) {
      me.interrupt();
    }
    return locked;
  }

  void unlock() {
    holder = null;
    // A waiter counts itself and then tries the lock. This does the reverse, so one sees the other.
    held.set(0);
    if (waiting.get() != 0) {
      wakeWaiter();
    }
  }

  private void wakeWaiter() {
    try {
      Thread first = platformThreads.peek();
      LockSupport.unpark(first != null ? first : virtualThreads.peek());
    } catch (OutOfMemoryError _) {
      // The waiter has its timer, and this thread's call has done its work and must not throw.
    }
  }

  /** Returns whether another thread has asked for the lock since it was last lent. */
  boolean isWanted() {
    return wanted;
  }

  /** Lets a waiting thread have the lock, if one takes it promptly, and then takes it back. */
  void lend() {
    release();
    long startNanos = System.nanoTime();
    while (waiting.get() != 0
        && held.get() == 0
        && System.nanoTime() - startNanos < LENDING_NANOS) {
      Thread.yield();
    }
    lock();
  }

  /** Unlocks in answer to {@link #isWanted}. A waiter that misses its turn asks again. */
  void release() {
    wanted = false;
    unlock();
  }
}
