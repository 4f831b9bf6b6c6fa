package dev.ucc.managed;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/** A step's calls and chains, so that none outlives the step. Thread-safe. */
final class StepCalls {
  private static final long LOOK_NANOS = 200_000;

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition left = lock.newCondition();
  private final Queue<CallbackChain> chains = new ConcurrentLinkedQueue<>();
  private final AtomicInteger callers = new AtomicInteger();
  private volatile boolean open = true;

  static IllegalStateException outside(Object operation) {
    return new IllegalStateException(
        operation + ": no step is open; call this between startQuorum and shouldCommit");
  }

  boolean isOpen() {
    return open;
  }

  /** Runs a short action before the step can end, or throws if it has. */
  void whileOpen(Object operation, Runnable action) {
    lock.lock();
    try {
      if (!open) {
        throw outside(operation);
      }
      action.run();
    } finally {
      lock.unlock();
    }
  }

  /** Keeps the step open until {@link #leave}. */
  void enter(Object operation) {
    whileOpen(operation, callers::incrementAndGet);
  }

  void leave() {
    lock.lock();
    try {
      callers.decrementAndGet();
      left.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Call between {@link #enter} and {@link #leave}. */
  CallbackChain add(CallbackChain chain) {
    whileOpen("post", () -> chains.add(chain));
    return chain;
  }

  boolean isInCallback() {
    return chains.stream().anyMatch(CallbackChain::isRunningHere);
  }

  /**
   * Returns whether a call is running, or is posted and has not been seen to end. Takes no lock.
   */
  boolean areUnfinished() {
    return callers.get() > 0 || chains.stream().anyMatch(chain -> chain.request() != null);
  }

  /** Runs each chain that needs a waiter, in the order of posting, until the step ends. */
  void runUnwaitedChains() {
    while (open) {
      if (chains.stream().anyMatch(CallbackChain::needsWaiter)) {
        // An earlier one may have come to need it during that search.
        chains.stream()
            .filter(CallbackChain::needsWaiter)
            .findFirst()
            .ifPresent(CallbackChain::await);
      } else {
        LockSupport.parkNanos(LOOK_NANOS);
      }
    }
  }

  /** Waits for all chains, also those that their callbacks start, and then refuses more. */
  void settle() {
    while (true) {
      List<CallbackChain> unsettled;
      lock.lock();
      try {
        unsettled = chains.stream().filter(chain -> !chain.isSettled()).toList();
        if (unsettled.isEmpty() && callers.get() == 0) {
          open = false;
          return;
        } else if (unsettled.isEmpty()) {
          left.awaitUninterruptibly();
        }
      } finally {
        lock.unlock();
      }
      unsettled.forEach(CallbackChain::await);
    }
  }
}
