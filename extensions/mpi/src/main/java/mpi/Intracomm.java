package mpi;

import static mpi.CallMode.BLOCKING;
import static mpi.CallMode.POSTED;

import dev.ucc.Team;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator within one group. Where a call leaves this rank out of a new communicator, it
 * returns one whose {@link #isNull} is true.
 */
public class Intracomm extends Comm {
  Intracomm() {}

  @Override
  public Intracomm dup() throws MPIException {
    return derive("dup", new Intracomm(), 0, 0);
  }

  @Override
  public Intracomm dupWithInfo(@Nullable Info info) throws MPIException {
    return dup();
  }

  @Override
  public Intracomm clone() {
    return (Intracomm) super.clone();
  }

  /** Joins the ranks of one colour, ordered by key. {@link MPI#UNDEFINED} joins none. */
  public final Intracomm split(int colour, int key) throws MPIException {
    if (colour < 0 && colour != MPI.UNDEFINED) {
      String problem = "the colour is " + colour + "; it must be 0 or more, or UNDEFINED";
      throw raise("split", new MPIException(MPI.ERR_ARG, problem));
    }
    return derive("split", new Intracomm(), colour, key);
  }

  /** Joins the ranks on this host that give {@link #TYPE_SHARED}, ordered by key. */
  public final Intracomm splitType(int splitType, int key, @Nullable Info info)
      throws MPIException {
    if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
      String problem = "the type is " + splitType + "; it must be TYPE_SHARED or UNDEFINED";
      throw raise("splitType", new MPIException(MPI.ERR_ARG, problem));
    }
    try (Team host = team().splitByHost()) {
      return derive(new Intracomm(), host, splitType, key);
    } catch (MPIException | RuntimeException e) {
      throw raise("splitType", e);
    }
  }

  /** Joins the ranks of a group. Every rank calls this, with the same group or a disjoint one. */
  public final Intracomm create(Group group) throws MPIException {
    try {
      int[] ranks = ranksOf(group);
      int place = placeIn(ranks);
      return derive(new Intracomm(), team(), place < 0 ? MPI.UNDEFINED : ranks[0], place);
    } catch (MPIException | RuntimeException e) {
      throw raise("create", e);
    }
  }

  /** As {@link #create}, but only the members need call. Calls for one group match in order. */
  public final Intracomm createGroup(Group group, int tag) throws MPIException {
    try {
      Errors.tag(tag);
      int[] ranks = ranksOf(group);
      return adopt(new Intracomm(), placeIn(ranks) < 0 ? null : team().subteam(ranks));
    } catch (MPIException | RuntimeException e) {
      throw raise("createGroup", e);
    }
  }

  /** Arranges the first ranks in a grid. Each keeps its number, whatever {@code reorder} allows. */
  public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder)
      throws MPIException {
    try {
      Team team = team();
      CartShape grid = CartShape.of(dims, periods, team.size());
      return derive(new CartComm(grid), team, team.rank() < grid.size() ? 0 : MPI.UNDEFINED, 0);
    } catch (MPIException | RuntimeException e) {
      throw raise("createCart", e);
    }
  }

  /** Gives rank r the combined items of ranks 0 to r. */
  public void scan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.scan(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code scan} of the same arguments. */
  public Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.scan(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** As {@code scan}, in place. */
  public void scan(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.scan(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code scan} of the same arguments. */
  public Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.scan(this, POSTED, buf, buf, count, type, op);
  }

  /** Gives each rank the combined items of those below it, and leaves rank 0's buffer alone. */
  public void exScan(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.exScan(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code exScan} of the same arguments. */
  public Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.exScan(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** As {@code exScan}, in place. */
  public void exScan(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.exScan(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code exScan} of the same arguments. */
  public Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.exScan(this, POSTED, buf, buf, count, type, op);
  }

  /** Returns a group's members as ranks of this communicator. */
  private int[] ranksOf(Group group) throws MPIException {
    int[] own = worldRanks();
    int[] byWorldRank = new int[MpiJob.context().world().size()];
    Arrays.fill(byWorldRank, -1);
    for (int rank = 0; rank < own.length; rank++) {
      byWorldRank[own[rank]] = rank;
    }
    int[] members = Errors.given(MPI.ERR_GROUP, "group", group).worldRanks();
    int[] ranks = IntStream.of(members).map(member -> byWorldRank[member]).toArray();
    if (IntStream.of(ranks).anyMatch(rank -> rank < 0)) {
      throw new MPIException(MPI.ERR_GROUP, "the group has a member outside this communicator");
    }
    return ranks;
  }

  private int placeIn(int[] ranks) throws MPIException {
    return IntStream.of(ranks).boxed().toList().indexOf(team().rank());
  }
}
