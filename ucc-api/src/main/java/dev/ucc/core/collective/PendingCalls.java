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
  /** Up to so many calls are compared one by one with another team's new call. */
  private static final int MAX_WALKED = 8;

  /** The call whose turn it is. */
  @Nullable Call head;

  boolean halted;

  /** Whether {@link #busyTeams} lists this team. */
  boolean listed;

  private final BusyTeams busyTeams;

  // The buffers of the calls up to this one. They are counted only once another team asks.
  private @Nullable Call lastCounted;
  private final MemoryUse read = new MemoryUse();
  private final MemoryUse written = new MemoryUse();

  /** How many calls have left the queue. */
  private long removed;

  private long added;
  private @Nullable Call tail;
  private final long originNanos = System.nanoTime();
  private final NavigableSet<Call> byDeadline = new TreeSet<>(new ByDeadline());

  /** The running call, if it has its own timeout and did not have to queue. */
  private @Nullable Call timedHead;

  public PendingCalls(BusyTeams busyTeams) {
    this.busyTeams = busyTeams;
  }

  /** Throws if another team's unfinished call and this new one write what the other uses. */
  void checkOtherTeams(SignedCall call) {
    if (busyTeams.count > (head == null ? 0 : 1)) {
      busyTeams.check(call, this);
    }
  }

  /** Returns a call that conflicts with one of another team. */
  @Nullable Call conflicting(SignedCall other) {
    if (added - removed > MAX_WALKED && other.parts == null && !mayConflict(other)) {
      return null;
    }
    for (Call call = head; call != null; call = call.next) {
      if (!call.orderedByStream && Overlap.conflict(call.arguments, other)) {
        return call;
      }
    }
    return null;
  }

  private boolean mayConflict(SignedCall other) {
    for (Call call = lastCounted == null ? head : lastCounted.next;
        call != null;
        call = call.next) {
      count(call.arguments, 1);
      lastCounted = call;
    }
    return read.mayOverlap(other.written())
        || written.mayOverlap(other.source)
        || written.mayOverlap(other.destination);
  }

  private void count(SignedCall call, int change) {
    read.count(call.source, change);
    written.count(call.written(), change);
    Parts parts = call.parts;
    if (parts != null) {
      for (BufferSide part : parts.sides) {
        (parts.written ? written : read).count(part, change);
      }
    }
  }

  /** Forgets a team that has closed. */
  public void close() {
    if (listed) {
      busyTeams.unlist(this);
    }
  }

  void add(Call call) {
    if (call.arguments.timeoutNanos != 0) {
      addDeadline(call);
    }
    added++;
    if (tail == null) {
      head = call;
      busyTeams.count++;
      if (!listed) {
        busyTeams.list(this);
        listed = true;
      }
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
    if (lastCounted != null) {
      count(call.arguments, -1);
      lastCounted = lastCounted.equals(call) ? null : lastCounted;
    }
    removed++;
    head = call.next;
    if (head == null) {
      tail = null;
      busyTeams.count--;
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

  /** Returns how many have no number yet. */
  public long countUnstarted() {
    return added - removed - (head != null && head.number != 0 ? 1 : 0);
  }

  @Override
  public boolean isAwaited() {
    for (Call call = head; call != null; call = call.next) {
      if (call.isAwaited()) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a thread waits for any. */
  public boolean hasWaiters() {
    for (Call call = head; call != null; call = call.next) {
      if (call.blocksACaller()) {
        return true;
      }
    }
    return false;
  }

  /** Returns one that uses memory of that scope. */
  public @Nullable Operation using(MemorySegment.Scope scope) {
    for (Call call = head; call != null; call = call.next) {
      if (call.arguments.source.memory.scope().equals(scope)
          || call.arguments.destination.memory.scope().equals(scope)
          || (call.arguments.parts != null && call.arguments.parts.use(scope))) {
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
    lastCounted = null; // Counting down would allocate, and no call joins a failed team.
    read.clear();
    written.clear();
    for (Call call; (call = head) != null; ) {
      finish(call, failure);
      call.arguments.clear();
    }
  }
}
