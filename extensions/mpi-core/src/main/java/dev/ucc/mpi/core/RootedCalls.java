package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** Turns the barrier, and the calls that move data to or from a root, into collectives. */
public final class RootedCalls {
  private RootedCalls() {}

  public static <E extends Exception> @Nullable PostedCall barrier(
      MpiCommunicator<E> comm, CallMode mode) throws E {
    try {
      return mode.launch(comm, Collective.barrier(), null);
    } catch (RuntimeException e) {
      throw comm.raise("barrier", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall bcast(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object buf,
      int count,
      MpiType type,
      int root)
      throws E {
    try {
      boolean atRoot = Errors.isRoot(comm.team(), root);
      Region data = Region.of(buf, count, type, !atRoot);
      Buffer buffer = atRoot ? OwnBlock.packed(data) : data.buffer();
      if (buffer.segment().isReadOnly()) {
        buffer =
            OwnBlock.copyOf(buffer); // The core wants a broadcast's buffer writable on every rank.
      }
      return mode.launch(comm, Collective.broadcast(buffer, root), atRoot ? null : data);
    } catch (RuntimeException e) {
      throw comm.raise("bcast", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall gather(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable MpiType recvtype,
      int root)
      throws E {
    try {
      Team team = comm.team();
      if (!Errors.isRoot(team, root)) {
        Buffer sent = OwnBlock.packed(Region.of(sendbuf, sendcount, sendtype, false));
        return mode.launch(comm, Collective.gather(sent, null, root), null);
      }
      Region all = OwnBlock.even(team, recvbuf, recvcount, recvtype, true);
      Buffer own =
          OwnBlock.contribution(sendbuf, sendcount, sendtype, all, OwnBlock.own(team, all));
      return mode.launch(comm, Collective.gather(own, all.buffer(), root), all);
    } catch (RuntimeException e) {
      throw comm.raise("gather", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall gatherv(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable MpiType recvtype,
      int root)
      throws E {
    try {
      Team team = comm.team();
      if (!Errors.isRoot(team, root)) {
        if (OwnBlock.isInPlace(sendbuf)) {
          throw notInPlace();
        }
        Buffer sent = OwnBlock.packed(Region.of(sendbuf, sendcount, sendtype, false));
        return mode.launch(comm, Collective.gatherv(sent, null, null, root), null);
      }
      Partition all = Partition.of(recvbuf, recvcounts, recvdispls, recvtype, team.size(), true);
      Buffer own = OwnBlock.contribution(sendbuf, sendcount, sendtype, all, all.block(root));
      Collective call =
          Collective.gatherv(own, all.buffer(), all.counts(), all.displacements(), root);
      return mode.launch(comm, call, all);
    } catch (RuntimeException e) {
      throw comm.raise("gatherv", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall scatter(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable MpiType recvtype,
      int root)
      throws E {
    try {
      Team team = comm.team();
      if (!Errors.isRoot(team, root)) {
        Region part = Region.of(recvbuf, recvcount, recvtype, true);
        return mode.launch(comm, Collective.scatter(null, part.buffer(), root), part);
      }
      Region all = OwnBlock.even(team, sendbuf, sendcount, sendtype, false);
      Region part =
          OwnBlock.isInPlace(recvbuf) ? null : Region.of(recvbuf, recvcount, recvtype, true);
      Buffer sent = OwnBlock.packed(all);
      return mode.launch(
          comm, Collective.scatter(sent, kept(part, OwnBlock.own(team, all)), root), part);
    } catch (RuntimeException e) {
      throw comm.raise("scatter", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall scatterv(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable MpiType recvtype,
      int root)
      throws E {
    try {
      Team team = comm.team();
      if (!Errors.isRoot(team, root)) {
        if (OwnBlock.isInPlace(recvbuf)) {
          throw notInPlace();
        }
        Region part = Region.of(recvbuf, recvcount, recvtype, true);
        return mode.launch(comm, Collective.scatterv(null, part.buffer(), null, root), part);
      }
      Partition all = Partition.of(sendbuf, sendcounts, senddispls, sendtype, team.size(), false);
      Region part =
          OwnBlock.isInPlace(recvbuf) ? null : Region.of(recvbuf, recvcount, recvtype, true);
      Buffer sent = OwnBlock.packed(all);
      Buffer own = kept(part, all.block(root));
      return mode.launch(
          comm, Collective.scatterv(sent, own, all.counts(), all.displacements(), root), part);
    } catch (RuntimeException e) {
      throw comm.raise("scatterv", e);
    }
  }

  /** Returns where a scatter's root puts its own block: in a region, or without one in place. */
  private static Buffer kept(@Nullable Region part, Buffer block) {
    if (part == null) {
      return block.segment().isReadOnly() ? OwnBlock.copyOf(block) : block;
    }
    OwnBlock.matching(block, part.buffer());
    return part.buffer().as(block.type());
  }

  private static MpiError notInPlace() {
    return new MpiError(
        MpiError.ERR_ARG, "the form in place is for the root; the other ranks give one count");
  }
}
