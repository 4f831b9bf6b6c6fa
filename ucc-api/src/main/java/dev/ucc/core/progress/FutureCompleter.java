package dev.ucc.core.progress;

import dev.ucc.net.Quietly;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Completes futures, and so runs their dependants, on threads that progress does not need. One
 * thread does it, in order. Whenever a dependant holds that up, another thread takes over the rest.
 * Thread-safe.
 */
final class FutureCompleter {
  /** How long a dependant may run before later futures stop waiting for it. */
  private static final long HOLD_UP_NANOS = 5_000_000;

  private final String threadName;

  /** The futures that were added last, newest first. */
  private final AtomicReference<@Nullable RequestFuture> added = new AtomicReference<>();

  private final AtomicReference<@Nullable Thread> idleThread = new AtomicReference<>();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

  /** The futures before those, oldest first. */
  private volatile @Nullable RequestFuture next;

  private volatile long takenNanos = System.nanoTime() - HOLD_UP_NANOS;
  private volatile boolean stopped;

  FutureCompleter(String threadName) {
    this.threadName = threadName;
  }

  /** Queues a future without allocating, and returns false if that needs {@link #supervise}. */
  boolean add(RequestFuture future) {
    do {
      future.next = added.get();
    } while (!added.compareAndSet(future.next, future));
    Thread thread = idleThread.get();
    LockSupport.unpark(thread);
    return thread != null;
  }

  private boolean hasQueued() {
    return next != null || added.get() != null;
  }

  /** Returns whether futures wait while no thread is free. */
  boolean needsThread() {
    return hasQueued() && idleThread.get() == null;
  }

  /** Starts a thread if futures are held up, and returns whether to look again soon. */
  boolean supervise() {
    if (needsThread() && !stopped && System.nanoTime() - takenNanos >= HOLD_UP_NANOS) {
      takenNanos = System.nanoTime();
      threads.removeIf(thread -> !thread.isAlive());
      threads.add(Thread.ofPlatform().name(threadName).daemon().start(this::run));
    }
    return hasQueued();
  }

  private void run() {
    Thread me = Thread.currentThread();
    // One idle thread is enough, so any other ends.
    while (drain() && idleThread.compareAndSet(null, me)) {
      if (!hasQueued() && !stopped) {
        LockSupport.park(this);
      }
      idleThread.set(null);
    }
  }

  /** Completes all that is queued, and returns whether more may come. */
  private boolean drain() {
    for (RequestFuture future; (future = take()) != null; ) {
      future.settle();
      if (!stopped) {
        Thread.interrupted(); // A dependant's interrupt must not reach the next one.
      }
    }
    return !stopped;
  }

  private synchronized @Nullable RequestFuture take() {
    RequestFuture first = next;
    if (first == null) {
      for (RequestFuture newest = added.getAndSet(null); newest != null; ) {
        RequestFuture older = newest.next;
        newest.next = first;
        first = newest;
        newest = older;
      }
    }
    if (first != null) {
      next = first.next;
      first.next = null;
      takenNanos = System.nanoTime();
    }
    return first;
  }

  /** Completes what is left on the calling thread, and ends the others. */
  void stop() {
    stopped = true;
    LockSupport.unpark(idleThread.get());
    drain();
    long endNanos = System.nanoTime() + 2_000_000_000L;
    for (Thread thread : threads) {
      if (!thread.equals(Thread.currentThread())) {
        Quietly.join(thread, Duration.ofNanos(endNanos - System.nanoTime()));
      }
    }
  }
}
