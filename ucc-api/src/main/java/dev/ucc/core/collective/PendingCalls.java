package dev.ucc.core.collective;

import dev.ucc.core.failure.WatchedCall;
import dev.ucc.core.failure.WatchedCalls;
import dev.ucc.core.job.Log;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Operation;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A team's unfinished collectives in the order of posting, and those with a deadline by that. */
public final class PendingCalls implements WatchedCalls {
  /** The call whose turn it is. */
  @Nullable Call head;

  boolean halted;

  /** How many calls have left the queue. */
  private long removed;

  private long added;
  private @Nullable Call tail;
  private final long originNanos = System.nanoTime();
  private final NavigableSet<Call> byDeadline = new TreeSet<>(new ByDeadline());

  /** The running call, if it has its own timeout and did not have to queue. */
  private @Nullable Call timedHead;

  void add(Call call) {
    if (call.arguments.timeoutNanos != 0) {
      addDeadline(call);
    }
    added++;
    if (tail == null) {
      head = call;
    } else {
      tail.next = call;
    }
    tail = call;
  }

  private void addDeadline(Call call) {
    call.postedNanos = System.nanoTime();
    call.serial = added;
    if (head == null) {
      timedHead = call; // So a plan with a timeout allocates nothing.
    } else {
      byDeadline.add(call);
    }
  }

  /** Takes the running call out of the queue, and ends it. */
  void finish(Call call, @Nullable Failure failure) {
    removed++;
    head = call.next;
    if (head == null) {
      tail = null;
    }
    if (call.arguments.timeoutNanos != 0) {
      timedHead = null;
      byDeadline.remove(call);
    }
    call.close(failure);
  }

  private final class ByDeadline implements Comparator<Call> {
    @Override
    public int compare(Call one, Call other) {
      int order = Long.compareUnsigned(deadline(one), deadline(other));
      return order != 0 ? order : Long.compare(one.serial, other.serial);
    }
  }

  /** Returns a number that cannot wrap round if it is read as unsigned. */
  private long deadline(Call call) {
    return call.postedNanos - originNanos + call.arguments.timeoutNanos;
  }

  @Override
  public @Nullable WatchedCall running() {
    return head;
  }

  @Override
  public @Nullable WatchedCall firstDue() {
    Call queued = byDeadline.isEmpty() ? null : byDeadline.first();
    return timedHead == null
            || (queued != null && Long.compareUnsigned(deadline(queued), deadline(timedHead)) < 0)
        ? queued
        : timedHead;
  }

  @Override
  public boolean anyHasTeamTimeout() {
    return added - removed > byDeadline.size() + (timedHead == null ? 0 : 1);
  }

  /** Returns a number that changes whenever a call advances. */
  public long activity() {
    return (removed << 32) + (head == null ? 0 : head.activity);
  }

  /** Returns whether a thread waits for any. */
  public boolean isAwaited() {
    for (Call call = head; call != null; call = call.next) {
      if (call.hasWaiters()) {
        return true;
      }
    }
    return false;
  }

  /** Returns one that uses memory of that scope. */
  public @Nullable Operation using(MemorySegment.Scope scope) {
    for (Call call = head; call != null; call = call.next) {
      if (call.arguments.source.memory.scope().equals(scope)
          || call.arguments.destination.memory.scope().equals(scope)) {
        return call;
      }
    }
    return null;
  }

  @Override
  public void halt() {
    Runner runner = halted || head == null ? null : head.runner;
    halted = true;
    if (runner != null) {
      Log.ifThrows("a transport failed to abandon a call", runner.task()::abandon);
    }
  }

  @Override
  public void failAll(Failure failure) {
    halt();
    for (Call call; (call = head) != null; ) {
      finish(call, failure);
      call.arguments.clear();
    }
  }
}
