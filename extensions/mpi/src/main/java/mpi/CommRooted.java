package mpi;

import static mpi.Mode.BLOCKING;
import static mpi.Mode.POSTED;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** {@link Comm}'s barrier, and its collectives that move data to or from a root. */
abstract class CommRooted extends CommMessages {
  /** Returns once every rank has called it. */
  public void barrier() throws MPIException {
    Movements.barrier(this, BLOCKING);
  }

  /** Starts the {@code barrier} of the same arguments. */
  public Request iBarrier() throws MPIException {
    return Movements.barrier(this, POSTED);
  }

  /** Copies the root's items to every other rank. */
  public void bcast(Object buf, int count, Datatype type, int root) throws MPIException {
    Movements.bcast(this, BLOCKING, buf, count, type, root);
  }

  /** Starts the {@code bcast} of the same arguments. */
  public Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return Movements.bcast(this, POSTED, buf, count, type, root);
  }

  /** Joins all ranks' items at the root, in rank order. */
  public void gather(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    Movements.gather(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts the {@code gather} of the same arguments. */
  public Request iGather(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return Movements.gather(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Gathers in place at the root. The other ranks send from the buffer. */
  public void gather(Object buf, int count, Datatype type, int root) throws MPIException {
    Movements.gather(
        this, BLOCKING, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root);
  }

  /** Starts the {@code gather} of the same arguments. */
  public Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return Movements.gather(
        this, POSTED, isAt(root) ? IN_PLACE : buf, count, type, buf, count, type, root);
  }

  /** Gathers blocks whose counts and displacements only the root gives. */
  public void gatherv(
      Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    Movements.gatherv(
        this,
        BLOCKING,
        sendbuf,
        sendcount,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype,
        root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(
      Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] recvdispls,
      @Nullable Datatype recvtype,
      int root)
      throws MPIException {
    return Movements.gatherv(
        this,
        POSTED,
        sendbuf,
        sendcount,
        sendtype,
        recvbuf,
        recvcounts,
        recvdispls,
        recvtype,
        root);
  }

  /** The root's part of a {@code gatherv} in place. */
  public void gatherv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    Movements.gatherv(this, BLOCKING, IN_PLACE, 0, null, buf, counts, displs, type, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return Movements.gatherv(this, POSTED, IN_PLACE, 0, null, buf, counts, displs, type, root);
  }

  /** The part in a {@code gatherv} of a rank that is not the root. */
  public void gatherv(Object buf, int count, Datatype type, int root) throws MPIException {
    Movements.gatherv(this, BLOCKING, buf, count, type, null, null, null, null, root);
  }

  /** Starts the {@code gatherv} of the same arguments. */
  public Request iGatherv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return Movements.gatherv(this, POSTED, buf, count, type, null, null, null, null, root);
  }

  /** Gives each rank its block of the root's items. */
  public void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    Movements.scatter(
        this, BLOCKING, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Starts the {@code scatter} of the same arguments. */
  public Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return Movements.scatter(
        this, POSTED, sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root);
  }

  /** Scatters in place at the root. The other ranks receive into the buffer. */
  public void scatter(Object buf, int count, Datatype type, int root) throws MPIException {
    Movements.scatter(
        this, BLOCKING, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root);
  }

  /** Starts the {@code scatter} of the same arguments. */
  public Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return Movements.scatter(
        this, POSTED, buf, count, type, isAt(root) ? IN_PLACE : buf, count, type, root);
  }

  /** Scatters blocks whose counts and displacements only the root gives. */
  public void scatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable Datatype sendtype,
      Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    Movements.scatterv(
        this,
        BLOCKING,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcount,
        recvtype,
        root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] senddispls,
      @Nullable Datatype sendtype,
      Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root)
      throws MPIException {
    return Movements.scatterv(
        this,
        POSTED,
        sendbuf,
        sendcounts,
        senddispls,
        sendtype,
        recvbuf,
        recvcount,
        recvtype,
        root);
  }

  /** The root's part of a {@code scatterv} in place. */
  public void scatterv(Object buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    Movements.scatterv(this, BLOCKING, buf, counts, displs, type, IN_PLACE, 0, null, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int[] counts, int[] displs, Datatype type, int root)
      throws MPIException {
    return Movements.scatterv(this, POSTED, buf, counts, displs, type, IN_PLACE, 0, null, root);
  }

  /** The part in a {@code scatterv} of a rank that is not the root. */
  public void scatterv(Object buf, int count, Datatype type, int root) throws MPIException {
    Movements.scatterv(this, BLOCKING, null, null, null, null, buf, count, type, root);
  }

  /** Starts the {@code scatterv} of the same arguments. */
  public Request iScatterv(Buffer buf, int count, Datatype type, int root) throws MPIException {
    return Movements.scatterv(this, POSTED, null, null, null, null, buf, count, type, root);
  }
}
