package dev.ucc.core;

import dev.ucc.UccException;
import dev.ucc.core.fault.Cause;
import dev.ucc.core.fault.Standing;
import dev.ucc.core.message.MessageOperation;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import java.util.ArrayList;
import java.util.List;

/** Closes a team: lets posted work finish while it moves, fails the rest, and releases all. */
final class Closing {
  /** For how many spells of lingering the opening of a link counts as progress. */
  private static final int OPENING_SPELLS = 5;

  private final CoreTeam team;
  private boolean begun;
  private boolean ended;

  Closing(CoreTeam team) {
    this.team = team;
  }

  boolean hasBegun() {
    return begun;
  }

  boolean hasEnded() {
    return ended;
  }

  void run() {
    CoreContext context = team.context;
    if (begun) {
      context.engine.await(() -> ended, Engine.FOREVER);
      return;
    }
    begun = true;
    try {
      linger();
      failUnfinished();
      Members members = team.members;
      Standing last = new Standing(team.history.recent(), true, team.post.sentCounts());
      context.coordinator.closed(members.id(), members.size(), last);
      context.network.closePort(members.id());
      context.teams.remove(team);
      team.allocations.freeAll();
      team.runners.close();
    } finally {
      ended = true;
    }
  }

  private void linger() {
    CoreContext context = team.context;
    long before = -1;
    for (int spells = 0; !owed().isEmpty() && !isAwaited(); spells++) {
      long now = team.history.completed();
      for (Operation operation : owed()) {
        now += operation.activity() - 1;
      }
      if (spells > 0
          && now == before
          && (!context.network.isOpening() || spells >= OPENING_SPELLS)) {
        return;
      }
      before = now;
      context.engine.await(
          () -> team.queue.head() == null && !team.post.hasUnsent(), CoreContext.LINGER_NANOS);
    }
  }

  /** Returns the unfinished operations that other members depend on. */
  private List<Operation> owed() {
    List<Operation> owed = new ArrayList<>(team.post.unsent());
    Call head = team.queue.head();
    if (head != null) {
      owed.addFirst(head);
    }
    return owed;
  }

  /** Closing from another thread is how a blocked call is ended, so that must not linger. */
  private boolean isAwaited() {
    for (Call call = team.queue.head(); call != null; call = call.next) {
      if (call.hasWaiters()) {
        return true;
      }
    }
    return team.post.unsent().stream().anyMatch(Operation::hasWaiters);
  }

  private void failUnfinished() {
    List<Operation> owed = owed();
    for (MessageOperation message : team.post.pending()) {
      if (message.activity() > 0) {
        owed.add(message);
      }
    }
    if (!owed.isEmpty()) {
      int rank = team.members.rank();
      String words =
          team.members.describe(rank) + " closed the team during " + owed.getFirst().describe();
      team.health.fail(
          Cause.of(Cause.Kind.OTHER, "the team was closed before the call was complete"),
          Cause.peer(rank, words),
          null);
    }
    team.post.failAll(
        receive ->
            new UccException(receive.describe() + ": the team was closed before a message came"));
  }
}
