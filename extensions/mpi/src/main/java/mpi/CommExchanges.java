package mpi;

import static mpi.Mode.BLOCKING;
import static mpi.Mode.POSTED;

import java.nio.Buffer;

/** {@link Comm}'s collectives in which every rank gives data to every other. */
abstract class CommExchanges extends CommRooted {
  /** Joins all ranks' items on every rank, in rank order. */
  public void allGather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allGather(this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts the {@code allGather} of the same arguments. */
  public Request iAllGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allGather(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** As {@code allGather}, with this rank's block already in its place. */
  public void allGather(Object buf, int count, Datatype type) throws MPIException {
    Exchanges.allGather(this, BLOCKING, IN_PLACE, 0, null, buf, count, type);
  }

  /** Starts the {@code allGather} of the same arguments. */
  public Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
    return Exchanges.allGather(this, POSTED, IN_PLACE, 0, null, buf, count, type);
  }

  /** As {@code allGather}, with a count and a displacement for each rank. */
  public void allGatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allGatherv(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype);
  }

  /** Starts the {@code allGatherv} of the same arguments. */
  public Request iAllGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allGatherv(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcounts, recvdispls, recvtype);
  }

  /** As {@code allGatherv}, with this rank's block already in its place. */
  public void allGatherv(Object buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    Exchanges.allGatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type);
  }

  /** Starts the {@code allGatherv} of the same arguments. */
  public Request iAllGatherv(Buffer buf, int[] counts, int[] displs, Datatype type)
      throws MPIException {
    return Exchanges.allGatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type);
  }

  /** Puts block d of rank s in block s of rank d. */
  public void allToAll(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allToAll(this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** Starts the {@code allToAll} of the same arguments. */
  public Request iAllToAll(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allToAll(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype);
  }

  /** As {@code allToAll}, with a count and a displacement for each block. */
  public void allToAllv(
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    Exchanges.allToAllv(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype);
  }

  /** Starts the {@code allToAllv} of the same arguments. */
  public Request iAllToAllv(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype sendtype,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype recvtype)
      throws MPIException {
    return Exchanges.allToAllv(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype);
  }

  /** As {@code allToAllv}, with a type for each block, and displacements in bytes. */
  public void allToAllw(
      Object sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Object recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    Exchanges.allToAllw(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  /** Starts the {@code allToAllw} of the same arguments. */
  public Request iAllToAllw(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    return Exchanges.allToAllw(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }

  /** The same for NIO buffers, which classes compiled against Open MPI's jar link to. */
  public void allToAllw(
      Buffer sendbuf,
      int[] sendcounts,
      int[] senddispls,
      Datatype[] sendtypes,
      Buffer recvbuf,
      int[] recvcounts,
      int[] recvdispls,
      Datatype[] recvtypes)
      throws MPIException {
    Exchanges.allToAllw(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtypes,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtypes);
  }
}
