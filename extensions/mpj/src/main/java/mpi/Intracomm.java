package mpi;

import static dev.ucc.mpi.core.CallMode.BLOCKING;

import dev.ucc.Team;
import dev.ucc.mpi.core.BufferOffset;
import dev.ucc.mpi.core.CartShape;
import dev.ucc.mpi.core.Completion;
import dev.ucc.mpi.core.Exchanges;
import dev.ucc.mpi.core.GraphShape;
import dev.ucc.mpi.core.ObjectCollectives;
import dev.ucc.mpi.core.ObjectCollectives.Reach;
import dev.ucc.mpi.core.ObjectCollectives.Side;
import dev.ucc.mpi.core.ObjectSlots;
import dev.ucc.mpi.core.Reductions;
import dev.ucc.mpi.core.RootedCalls;
import java.lang.reflect.Array;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator with collectives. Counts are for each rank, and displacements count items. One
 * array may be on both sides of a call.
 */
public class Intracomm extends Comm {
  Intracomm() {}

  /** Joins the ranks of one colour, ordered by key. With {@link MPI#UNDEFINED}, this joins none. */
  public Intracomm Split(int colour, int key) {
    int own = colour == Values.UNDEFINED ? Completion.UNDEFINED : colour;
    return attempt("Split", () -> derive(new Intracomm(), team(), own, key));
  }

  /** Joins the ranks of a group. Every rank calls this. */
  public Intracomm Create(Group group) {
    return attempt("Create", () -> deriveGroup(new Intracomm(), Group.members(group)));
  }

  /** Arranges the first ranks in a grid, and returns null on the others. Each keeps its number. */
  public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) {
    CartShape grid = attempt("Create_cart", () -> CartShape.of(dims, periods, team().size()));
    Cartcomm made = attempt("Create_cart", () -> deriveFirst(new Cartcomm(grid), grid.size()));
    return made.Is_null() ? null : made;
  }

  /** As {@link #Create_cart}, for a graph in which node i's edges end at {@code index[i]}. */
  public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
    GraphShape graph = attempt("Create_graph", () -> GraphShape.of(index, edges, team().size()));
    Graphcomm made = attempt("Create_graph", () -> deriveFirst(new Graphcomm(graph), graph.size()));
    return made.Is_null() ? null : made;
  }

  /** Returns once every rank has called it. */
  public void Barrier() {
    RootedCalls.barrier(this, BLOCKING);
  }

  /** Copies the root's items to every other rank. */
  public void Bcast(Object buf, int offset, int count, Datatype type, int root) {
    Object data = BufferOffset.of(buf, offset);
    if (ObjectSlots.areHeldBy(type)) {
      onObjects(
          "Bcast", team -> ObjectCollectives.broadcast(team, Side.even(data, count, type), root));
    } else {
      RootedCalls.bcast(this, BLOCKING, data, count, type, root);
    }
  }

  /** Joins all ranks' items at the root, in rank order. */
  public void Gather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Gather",
          team ->
              ObjectCollectives.gather(
                  team,
                  Side.even(from, sendcount, sendtype),
                  Side.even(to, recvcount, recvtype),
                  root));
    } else {
      RootedCalls.gather(this, BLOCKING, from, sendcount, sendtype, to, recvcount, recvtype, root);
    }
  }

  /** As {@link #Gather}, with a count and a displacement for each rank. */
  public void Gatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype,
      int root) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Gatherv",
          team ->
              ObjectCollectives.gather(
                  team,
                  Side.even(from, sendcount, sendtype),
                  Side.placed(to, recvcounts, recvdispls, recvtype),
                  root));
    } else {
      RootedCalls.gatherv(
          this, BLOCKING, from, sendcount, sendtype, to, recvcounts, recvdispls, recvtype, root);
    }
  }

  /** Gives each rank its block of the root's items. */
  public void Scatter(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(recvtype)) {
      onObjects(
          "Scatter",
          team ->
              ObjectCollectives.scatter(
                  team,
                  Side.even(from, sendcount, sendtype),
                  Side.even(to, recvcount, recvtype),
                  root));
    } else {
      RootedCalls.scatter(this, BLOCKING, from, sendcount, sendtype, to, recvcount, recvtype, root);
    }
  }

  /** As {@link #Scatter}, with a count and a displacement for each rank. */
  public void Scatterv(
      Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(recvtype)) {
      onObjects(
          "Scatterv",
          team ->
              ObjectCollectives.scatter(
                  team,
                  Side.placed(from, sendcounts, senddispls, sendtype),
                  Side.even(to, recvcount, recvtype),
                  root));
    } else {
      RootedCalls.scatterv(
          this, BLOCKING, from, sendcounts, senddispls, sendtype, to, recvcount, recvtype, root);
    }
  }

  /** Joins all ranks' items on every rank, in rank order. */
  public void Allgather(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Allgather",
          team ->
              ObjectCollectives.allGather(
                  team, Side.even(from, sendcount, sendtype), Side.even(to, recvcount, recvtype)));
    } else {
      Exchanges.allGather(this, BLOCKING, from, sendcount, sendtype, to, recvcount, recvtype);
    }
  }

  /** As {@link #Allgather}, with a count and a displacement for each rank. */
  public void Allgatherv(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Allgatherv",
          team ->
              ObjectCollectives.allGather(
                  team,
                  Side.even(from, sendcount, sendtype),
                  Side.placed(to, recvcounts, recvdispls, recvtype)));
    } else {
      Exchanges.allGatherv(
          this, BLOCKING, from, sendcount, sendtype, to, recvcounts, recvdispls, recvtype);
    }
  }

  /** Puts block d of rank s in block s of rank d. */
  public void Alltoall(
      Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Alltoall",
          team ->
              ObjectCollectives.allToAll(
                  team, Side.even(from, sendcount, sendtype), Side.even(to, recvcount, recvtype)));
    } else {
      Exchanges.allToAll(this, BLOCKING, from, sendcount, sendtype, to, recvcount, recvtype);
    }
  }

  /** As {@link #Alltoall}, with a count and a displacement for each block. */
  public void Alltoallv(
      Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype) {
    Object from = source(sendbuf, sendoffset, recvbuf);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(sendtype)) {
      onObjects(
          "Alltoallv",
          team ->
              ObjectCollectives.allToAll(
                  team,
                  Side.placed(from, sendcounts, senddispls, sendtype),
                  Side.placed(to, recvcounts, recvdispls, recvtype)));
    } else {
      Exchanges.allToAllv(
          this,
          BLOCKING,
          from,
          sendcounts,
          senddispls,
          sendtype,
          to,
          recvcounts,
          recvdispls,
          recvtype);
    }
  }

  /** Combines all ranks' items at the root. */
  public void Reduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op,
      int root) {
    Object from = reductionSource(sendbuf, sendoffset, recvbuf, recvoffset);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(datatype)) {
      onObjects(
          "Reduce",
          team -> ObjectCollectives.reduce(team, from, to, count, datatype, op, Reach.ROOT, root));
    } else {
      Reductions.reduce(this, BLOCKING, from, to, count, datatype, op, root);
    }
  }

  /** Combines all ranks' items on every rank. */
  public void Allreduce(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    Object from = reductionSource(sendbuf, sendoffset, recvbuf, recvoffset);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(datatype)) {
      onObjects(
          "Allreduce",
          team -> ObjectCollectives.reduce(team, from, to, count, datatype, op, Reach.ALL, 0));
    } else {
      Reductions.allReduce(this, BLOCKING, from, to, count, datatype, op);
    }
  }

  /** Gives rank r the combined items of ranks 0 to r. */
  public void Scan(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int count,
      Datatype datatype,
      Op op) {
    Object from = reductionSource(sendbuf, sendoffset, recvbuf, recvoffset);
    Object to = BufferOffset.of(recvbuf, recvoffset);
    if (ObjectSlots.areHeldBy(datatype)) {
      onObjects(
          "Scan",
          team -> ObjectCollectives.reduce(team, from, to, count, datatype, op, Reach.PREFIX, 0));
    } else {
      Reductions.scan(this, BLOCKING, from, to, count, datatype, op);
    }
  }

  /** Combines all ranks' numbers, and gives rank r the next {@code recvcounts[r]} of the result. */
  public void Reduce_scatter(
      Object sendbuf,
      int sendoffset,
      Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype datatype,
      Op op) {
    Reductions.reduceScatter(
        this,
        BLOCKING,
        source(sendbuf, sendoffset, recvbuf),
        BufferOffset.of(recvbuf, recvoffset),
        recvcounts,
        datatype,
        op);
  }

  /** Returns what to send from: a copy of the array if the call also receives in it. */
  private static @Nullable Object source(
      @Nullable Object sendbuf, int offset, @Nullable Object recvbuf) {
    if (sendbuf == null || !sendbuf.equals(recvbuf) || !sendbuf.getClass().isArray()) {
      return BufferOffset.of(sendbuf, offset);
    }
    int length = Array.getLength(sendbuf);
    Object copy = Array.newInstance(sendbuf.getClass().getComponentType(), length);
    System.arraycopy(sendbuf, 0, copy, 0, length);
    return BufferOffset.of(copy, offset);
  }

  /** As {@link #source}, but a reduction onto the same elements runs in place, with no copy. */
  private static @Nullable Object reductionSource(
      @Nullable Object sendbuf, int sendoffset, @Nullable Object recvbuf, int recvoffset) {
    return sendoffset == recvoffset
        ? BufferOffset.of(sendbuf, sendoffset)
        : source(sendbuf, sendoffset, recvbuf);
  }

  private void onObjects(String call, Consumer<Team> collective) {
    try {
      collective.accept(team());
    } catch (RuntimeException e) {
      throw raise(call, e);
    }
  }
}
