package dev.ucc.managed;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A step's calls and chains, so that none outlives the step. Thread-safe. */
final class Calls {
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition left = lock.newCondition();
  private final List<Chain> chains = new ArrayList<>();
  private int callers;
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
    whileOpen(operation, () -> callers++);
  }

  void leave() {
    lock.lock();
    try {
      callers--;
      left.signalAll();
    } finally {
      lock.unlock();
    }
  }

  /** Call between {@link #enter} and {@link #leave}. */
  Chain add(Chain chain) {
    whileOpen("post", () -> chains.add(chain));
    return chain;
  }

  boolean isInCallback() {
    lock.lock();
    try {
      return chains.stream().anyMatch(Chain::isRunningHere);
    } finally {
      lock.unlock();
    }
  }

  /** Waits for all chains, also those that their callbacks start, and then refuses more. */
  void settle() {
    while (true) {
      List<Chain> unsettled;
      lock.lock();
      try {
        unsettled = chains.stream().filter(chain -> !chain.isSettled()).toList();
        if (unsettled.isEmpty() && callers == 0) {
          open = false;
          return;
        } else if (unsettled.isEmpty()) {
          left.awaitUninterruptibly();
        }
      } finally {
        lock.unlock();
      }
      unsettled.forEach(Chain::await);
    }
  }
}
