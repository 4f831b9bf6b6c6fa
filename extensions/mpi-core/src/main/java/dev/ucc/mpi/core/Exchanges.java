package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** Turns the calls in which every rank gives data to every other into collectives. */
public final class Exchanges {
  private Exchanges() {}

  public static <E extends Exception> @Nullable PostedCall allGather(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable MpiType recvtype)
      throws E {
    try {
      Team team = comm.team();
      Region all = OwnBlock.even(team, recvbuf, recvcount, recvtype, true);
      Buffer own =
          OwnBlock.contribution(sendbuf, sendcount, sendtype, all, OwnBlock.own(team, all));
      return mode.launch(comm, Collective.allgather(own, all.buffer()), all);
    } catch (RuntimeException e) {
      throw comm.raise("allGather", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall allGatherv(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable MpiType recvtype)
      throws E {
    try {
      Team team = comm.team();
      Partition all = Partition.of(recvbuf, recvcounts, recvdispls, recvtype, team.size(), true);
      Buffer own = OwnBlock.contribution(sendbuf, sendcount, sendtype, all, all.block(team.rank()));
      return mode.launch(
          comm, Collective.allgatherv(own, all.buffer(), all.counts(), all.displacements()), all);
    } catch (RuntimeException e) {
      throw comm.raise("allGatherv", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall allToAll(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable MpiType recvtype)
      throws E {
    try {
      Team team = comm.team();
      Region from = OwnBlock.even(team, sendbuf, sendcount, sendtype, false);
      Region to = OwnBlock.even(team, recvbuf, recvcount, recvtype, true);
      Buffer sent = OwnBlock.matching(OwnBlock.packed(from), to.buffer());
      return mode.launch(comm, Collective.alltoall(sent, to.buffer()), to);
    } catch (RuntimeException e) {
      throw comm.raise("allToAll", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall allToAllv(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable MpiType sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable MpiType recvtype)
      throws E {
    try {
      int size = comm.team().size();
      return exchange(
          comm,
          mode,
          Partition.of(sendbuf, sendcounts, senddispls, sendtype, size, false),
          Partition.of(recvbuf, recvcounts, recvdispls, recvtype, size, true));
    } catch (RuntimeException e) {
      throw comm.raise("allToAllv", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall allToAllw(
      MpiCommunicator<E> comm,
      CallMode mode,
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      MpiType[] sendtypes,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      MpiType[] recvtypes)
      throws E {
    try {
      int size = comm.team().size();
      return exchange(
          comm,
          mode,
          Partition.mixed(sendbuf, sendcounts, senddispls, sendtypes, size, false),
          Partition.mixed(recvbuf, recvcounts, recvdispls, recvtypes, size, true));
    } catch (RuntimeException e) {
      throw comm.raise("allToAllw", e);
    }
  }

  private static @Nullable PostedCall exchange(
      MpiCommunicator<?> comm, CallMode mode, Partition from, Partition to) {
    int rank = comm.team().rank();
    OwnBlock.matching(from.block(rank), to.block(rank));
    Collective call =
        Collective.alltoallv(
            OwnBlock.packed(from),
            from.counts(),
            from.displacements(),
            to.buffer(),
            to.counts(),
            to.displacements());
    return mode.launch(comm, call, to);
  }

  /**
   * Sends a block along each outgoing edge of a topology, and receives one along each incoming one.
   * It is an all-to-all in which the other blocks are empty.
   */
  public static <E extends Exception> @Nullable PostedCall withNeighbours(
      MpiCommunicator<E> comm,
      CallMode mode,
      String call,
      Neighbours.Blocks sent,
      Neighbours.Blocks received)
      throws E {
    try {
      int size = comm.team().size();
      Neighbours neighbours = comm.neighbours();
      return exchange(
          comm,
          mode,
          sent.along(neighbours.out(), size, false),
          received.along(neighbours.in(), size, true));
    } catch (RuntimeException e) {
      throw comm.raise(call, e);
    }
  }
}
