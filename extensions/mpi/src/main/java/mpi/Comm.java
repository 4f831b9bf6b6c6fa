package mpi;

import dev.ucc.Team;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that send each other messages and run collectives together. Any thread may call it.
 *
 * <p>A buffer is a primitive array or an NIO buffer, whose position and limit are ignored. Counts
 * are for each rank. An error ends the job, or under {@link MPI#ERRORS_RETURN} is thrown.
 */
public abstract class Comm extends CommReductions implements Freeable, Cloneable {
  /** For {@link Intracomm#splitType}: the ranks that can share memory. */
  public static final int TYPE_SHARED = 0;

  Comm() {}

  /** Returns this rank's number, from 0. */
  public final int getRank() throws MPIException {
    return team("getRank").rank();
  }

  /** Returns the number of ranks. */
  public final int getSize() throws MPIException {
    return team("getSize").size();
  }

  /** Returns the ranks as a group. */
  public final Group getGroup() throws MPIException {
    team("getGroup");
    return Group.of(worldRanks());
  }

  /** Returns a communicator of the same ranks, whose calls are independent of this one's. */
  public abstract Comm dup() throws MPIException;

  /** As {@link #dup}. No hint changes anything. */
  public abstract Comm dupWithInfo(@Nullable Info info) throws MPIException;

  /** As {@link #dup}, with an unchecked exception. */
  @Override
  public Comm clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Makes this communicator null. Calls that have started on it still complete. */
  @Override
  public final void free() throws MPIException {
    try {
      Traffic traffic = traffic();
      if (equals(Job.WORLD) || equals(Job.SELF)) {
        throw new MPIException(MPI.ERR_COMM, "COMM_WORLD and COMM_SELF last until Finalize");
      }
      traffic.forbid();
      Job.closeFreed();
    } catch (MPIException | RuntimeException e) {
      throw raise("free", e);
    }
  }

  /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or else unequal. */
  public static int compare(Comm comm1, Comm comm2) throws MPIException {
    try {
      int[] first = Errors.given(MPI.ERR_COMM, "communicator", comm1).worldRanks();
      int[] second = Errors.given(MPI.ERR_COMM, "communicator", comm2).worldRanks();
      if (Arrays.equals(first, second)) {
        return comm1.equals(comm2) ? MPI.IDENT : MPI.CONGRUENT;
      }
      Arrays.sort(first);
      Arrays.sort(second);
      return Arrays.equals(first, second) ? MPI.SIMILAR : MPI.UNEQUAL;
    } catch (MPIException e) {
      throw Job.raise(Errors.describe("compare", e));
    }
  }

  /** Returns false, since there are no intercommunicators. */
  public final boolean isInter() throws MPIException {
    team("isInter");
    return false;
  }

  /** Returns {@link MPI#CART} or {@link MPI#UNDEFINED}. */
  public final int getTopology() throws MPIException {
    team("getTopology");
    return this instanceof CartComm ? MPI.CART : MPI.UNDEFINED;
  }

  /** Names the communicator, on this rank. */
  public final void setName(String name) throws MPIException {
    try {
      team();
      this.name = Errors.given(MPI.ERR_ARG, "name", name);
    } catch (MPIException e) {
      throw raise("setName", e);
    }
  }

  /** Returns the name, which is empty for a new communicator. */
  public final String getName() throws MPIException {
    team("getName");
    return name;
  }

  /** Ends all ranks of the job, with the code as their exit status. It does not return. */
  public final void abort(int errorcode) throws MPIException {
    Job.ending().abort(errorcode);
  }

  /** Combines two buffers on this rank: {@code inOutBuf} becomes {@code inBuf op inOutBuf}. */
  public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.local(inBuf, inOutBuf, count, type, op);
  }

  final int[] worldRanks() throws MPIException {
    Team team = team();
    return IntStream.range(0, team.size()).map(team::worldRank).toArray();
  }

  /** As {@link #derive(Comm, Team, int, int)} from this communicator's team, raising its errors. */
  final <T extends Comm> T derive(String call, T child, int colour, int key) throws MPIException {
    try {
      return derive(child, team(), colour, key);
    } catch (MPIException | RuntimeException e) {
      throw raise(call, e);
    }
  }

  /** Splits a team, and opens the child on this rank's part unless the colour is undefined. */
  final <T extends Comm> T derive(T child, Team whole, int colour, int key) throws MPIException {
    Team part = whole.split(colour, key);
    if (colour != MPI.UNDEFINED) {
      return adopt(child, part);
    }
    part.close();
    return adopt(child, null);
  }

  /** Gives a new communicator this one's handler, and its team if it has one. */
  final <T extends Comm> T adopt(T child, @Nullable Team team) throws MPIException {
    child.open(team == null ? null : Job.adopt(team), handler(), "");
    return child;
  }
}
