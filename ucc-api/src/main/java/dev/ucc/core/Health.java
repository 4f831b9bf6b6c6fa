package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.fault.Cause;
import dev.ucc.core.progress.Operation;
import org.jspecify.annotations.Nullable;

/**
 * Whether a team has failed, and why.
 *
 * <p>Bad news from elsewhere first only dooms the team. A slower member may still be in a call that
 * the failing one had completed, and that gets a moment to end well; the {@link Watch} times it. A
 * broken link alone is only a suspicion for that moment, since the store may name an earlier cause.
 */
final class Health {
  private final CoreTeam team;
  private @Nullable Cause cause;
  private @Nullable Throwable origin;
  private @Nullable Cause doom;
  private boolean confirmed;

  Health(CoreTeam team) {
    this.team = team;
  }

  /** Returns whether a new operation can start. */
  boolean isSound() {
    return cause == null && doom == null;
  }

  boolean isDoomed() {
    return cause == null && doom != null;
  }

  /** Throws unless a new collective may join the queue. */
  void checkCall(Operation call) {
    if (cause != null) {
      throw cause.toException(call.describe(), team.rank(), origin);
    }
  }

  /** Throws unless a new message may start. */
  void checkMessage(String operation) {
    Cause known = cause != null ? cause : confirmed ? doom : null;
    if (known != null) {
      throw known.toException(operation + " on " + team.members.name(), team.rank(), origin);
    }
  }

  /** Returns whether a call that has just been numbered may run, and else fails the team. */
  boolean admits(Call call) {
    if (doom != null && call.number >= doom.fromCall()) {
      succumb();
    }
    return cause == null;
  }

  /** Takes bad news from the store or, if it is not confirmed, from a link. */
  void doom(Cause news, boolean isConfirmed) {
    if (cause == null && (doom == null || (isConfirmed && !confirmed))) {
      doom = news;
      confirmed = isConfirmed;
      Call running = team.queue.head();
      if (running != null && running.number >= news.fromCall()) {
        succumb();
      }
    }
  }

  /** Fails for the reason that has doomed the team. */
  void succumb() {
    if (doom != null && confirmed) {
      end(doom, null);
    } else if (doom != null) {
      fail(doom, null);
    }
  }

  /** Fails for a reason that this member has found, and tells the others. */
  void fail(Cause found, @Nullable Throwable thrown) {
    fail(found, found, thrown);
  }

  /** As {@link #fail(Cause, Throwable)}, with other words for the others. */
  void fail(Cause here, Cause elsewhere, @Nullable Throwable thrown) {
    if (cause != null) {
      return;
    }
    Members members = team.members;
    if (members.size() > 1) {
      byte[] news = elsewhere.from(team.history.completed() + 1).encode();
      team.context.coordinator.send(new Message.Fail(members.id(), members.worldRanks(), news));
    }
    end(here, thrown);
  }

  private void end(Cause reason, @Nullable Throwable thrown) {
    if (cause != null) {
      return;
    }
    cause = reason;
    origin = thrown;
    team.context.teams.markTroubled();
    team.context.network.port(team.members.id()).close();
    team.queue.failAll(call -> reason.toException(call.describe(), team.rank(), thrown));
    team.post.failAll(message -> reason.toException(message.describe(), team.rank(), thrown));
  }

  /** Fails because of something that this member did, such as {@code was interrupted}. */
  void failHere(String what, @Nullable Throwable thrown) {
    String who = team.members.describe(team.members.rank());
    fail(Cause.abort(team.rank(), who + " " + what), thrown);
  }

  void abort(String reason) {
    if (doom != null && confirmed) {
      succumb();
    }
    String who = team.members.describe(team.members.rank());
    fail(Cause.abort(team.rank(), who + " aborted the team: ", reason), null);
  }

  void interrupted(Operation waitedFor) {
    if (!waitedFor.isReached()) {
      failHere("was interrupted in " + waitedFor.describe(), new InterruptedException());
    }
  }

  /** Fails because a task, a user's operator or a buffer has thrown. */
  void broke(Operation operation, Throwable thrown) {
    Cause mismatch = operation instanceof Call call ? call.mismatch() : null;
    if (mismatch == null) {
      failHere("failed in " + operation.describe() + ": " + thrown, thrown);
    } else if (((Call) operation).isMismatchExplained()) {
      fail(mismatch, null);
    } else {
      team.context.network.port(team.members.id()).close();
      team.queue.halt();
      team.watch.explain(mismatch);
    }
  }
}
