package mpi;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** Turns the calls in which every rank gives data to every other into collectives. */
final class Exchanges {
  private Exchanges() {}

  static Request allGather(
      Comm comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      Team team = comm.team();
      Region all = OwnBlock.even(team, recvbuf, recvcount, recvtype, true);
      Buffer own =
          OwnBlock.contribution(sendbuf, sendcount, sendtype, all, OwnBlock.own(team, all));
      return mode.launch(comm, Collective.allgather(own, all.buffer()), all);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allGather", e);
    }
  }

  static Request allGatherv(
      Comm comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      Team team = comm.team();
      Partition all = Partition.of(recvbuf, recvcounts, recvdispls, recvtype, team.size(), true);
      Buffer own = OwnBlock.contribution(sendbuf, sendcount, sendtype, all, all.block(team.rank()));
      return mode.launch(
          comm, Collective.allgatherv(own, all.buffer(), all.counts(), all.displacements()), all);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allGatherv", e);
    }
  }

  static Request allToAll(
      Comm comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      Team team = comm.team();
      Region from = OwnBlock.even(team, sendbuf, sendcount, sendtype, false);
      Region to = OwnBlock.even(team, recvbuf, recvcount, recvtype, true);
      Buffer sent = OwnBlock.matching(OwnBlock.packed(from), to.buffer());
      return mode.launch(comm, Collective.alltoall(sent, to.buffer()), to);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allToAll", e);
    }
  }

  static Request allToAllv(
      Comm comm,
      CallMode mode,
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype)
      throws MPIException {
    try {
      int size = comm.team().size();
      return exchange(
          comm,
          mode,
          Partition.of(sendbuf, sendcounts, senddispls, sendtype, size, false),
          Partition.of(recvbuf, recvcounts, recvdispls, recvtype, size, true));
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allToAllv", e);
    }
  }

  static Request allToAllw(
      Comm comm,
      CallMode mode,
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    try {
      int size = comm.team().size();
      return exchange(
          comm,
          mode,
          Partition.mixed(sendbuf, sendcounts, senddispls, sendtypes, size, false),
          Partition.mixed(recvbuf, recvcounts, recvdispls, recvtypes, size, true));
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allToAllw", e);
    }
  }

  private static Request exchange(Comm comm, CallMode mode, Partition from, Partition to)
      throws MPIException {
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
}
