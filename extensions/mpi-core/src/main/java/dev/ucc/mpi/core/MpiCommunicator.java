package dev.ucc.mpi.core;

import dev.ucc.Team;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What each API's communicator extends: a team, and what an error on it does.
 *
 * @param <E> the API's exception
 */
public abstract class MpiCommunicator<E extends Exception> {
  /** In place of a buffer: this rank's block is where the call's other buffer has it. */
  protected static final Object IN_PLACE = new Object();

  /** Whether an error ends the job. New communicators inherit it. */
  protected volatile boolean fatal;

  private volatile @Nullable CommTeam traffic;

  protected MpiCommunicator(boolean fatal) {
    this.fatal = fatal;
  }

  /** Returns the API's exception for an error. */
  protected abstract E translate(MpiError error);

  /** Returns this rank's edges, if there is a topology. */
  protected Neighbours neighbours() {
    throw new MpiError(MpiError.ERR_TOPOLOGY, "the communicator has no topology");
  }

  final void open(CommTeam opened) {
    traffic = opened;
  }

  /** Returns whether it has been freed, or never included this rank. */
  protected final boolean hasNoTeam() {
    CommTeam known = traffic;
    return known == null || known.isForbidden();
  }

  final CommTeam traffic() {
    CommTeam known = traffic;
    if (known == null || known.isForbidden()) {
      MpiJob.check();
      throw new MpiError(MpiError.ERR_COMM, "the communicator is null, or has been freed");
    }
    return known;
  }

  /** Returns the team, or throws an error for the caller to {@link #raise}. */
  protected final Team team() {
    return traffic().team();
  }

  /** Returns the team, or raises an error. */
  protected final Team team(String call) throws E {
    try {
      return team();
    } catch (MpiError e) {
      throw raise(call, e);
    }
  }

  protected final boolean isAt(int rank) {
    CommTeam known = traffic;
    return known != null && known.team().rank() == rank;
  }

  /** Hands what has gone wrong to the handler, and returns the exception to throw if it returns. */
  protected final E raise(String call, RuntimeException thrown) {
    return translate(handle(call, thrown));
  }

  final MpiError handle(String call, RuntimeException thrown) {
    MpiError error = Errors.describe(call, thrown);
    return (hasNoTeam() && fatal) ? MpiJob.raise(error) : MpiJob.raise(error, fatal);
  }

  /** Runs a step that is on no fast path, and raises its error. */
  protected final <T extends @Nullable Object> T attempt(String call, Supplier<T> step) throws E {
    try {
      team();
      return step.get();
    } catch (RuntimeException e) {
      throw raise(call, e);
    }
  }

  /** Makes this communicator null. Calls that have started on it still complete. */
  protected final void release(String call) throws E {
    try {
      MpiJob.release(this, traffic());
    } catch (RuntimeException e) {
      throw raise(call, e);
    }
  }

  protected final int[] worldRanks() {
    Team team = team();
    return IntStream.range(0, team.size()).map(team::worldRank).toArray();
  }

  /** Gives a new communicator this one's handling of errors, and its team if it has one. */
  protected <T extends MpiCommunicator<E>> T adopt(T child, @Nullable Team team) {
    MpiCommunicator<E> opened = child;
    opened.fatal = fatal;
    opened.traffic = team == null ? null : MpiJob.adopt(team);
    return child;
  }

  /** Splits a team, and opens the child on this rank's part unless the colour is undefined. */
  protected final <T extends MpiCommunicator<E>> T derive(
      T child, Team whole, int colour, int key) {
    if (colour < 0 && colour != Completion.UNDEFINED) {
      throw new MpiError(
          MpiError.ERR_ARG, "the colour is " + colour + "; it must be 0 or more, or UNDEFINED");
    }
    Team part = whole.split(colour, key);
    if (colour != Completion.UNDEFINED) {
      return adopt(child, part);
    }
    part.close();
    return adopt(child, null);
  }

  /** Opens the child on the first so many ranks. Every rank calls this. */
  protected final <T extends MpiCommunicator<E>> T deriveFirst(T child, int ranks) {
    return derive(child, team(), team().rank() < ranks ? 0 : Completion.UNDEFINED, 0);
  }

  /** Opens the child on a group's members. Every rank calls this. */
  protected final <T extends MpiCommunicator<E>> T deriveGroup(T child, int[] members) {
    int[] ranks = ranksOf(members);
    int place = Groups.rankOf(ranks, team().rank());
    return derive(child, team(), place < 0 ? Completion.UNDEFINED : ranks[0], place);
  }

  /** Returns a group's members as ranks of this communicator. */
  protected final int[] ranksOf(int[] members) {
    int[] own = worldRanks();
    int[] byWorldRank = new int[team().context().world().size()];
    Arrays.fill(byWorldRank, -1);
    for (int rank = 0; rank < own.length; rank++) {
      byWorldRank[own[rank]] = rank;
    }
    int[] ranks = IntStream.of(members).map(member -> byWorldRank[member]).toArray();
    if (IntStream.of(ranks).anyMatch(rank -> rank < 0)) {
      throw new MpiError(MpiError.ERR_GROUP, "the group has a member outside this communicator");
    }
    return ranks;
  }
}
