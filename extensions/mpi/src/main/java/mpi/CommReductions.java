package mpi;

import static mpi.Mode.BLOCKING;
import static mpi.Mode.POSTED;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** {@link Comm}'s collectives that combine data. */
abstract class CommReductions extends CommExchanges {
  /** Combines all ranks' items at the root. */
  public void reduce(
      Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    Reductions.reduce(this, BLOCKING, sendbuf, recvbuf, count, type, op, root);
  }

  /** Starts the {@code reduce} of the same arguments. */
  public Request iReduce(
      Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return Reductions.reduce(this, POSTED, sendbuf, recvbuf, count, type, op, root);
  }

  /** Reduces in place at the root. The other ranks send from the buffer. */
  public void reduce(Object buf, int count, Datatype type, Op op, int root) throws MPIException {
    Reductions.reduce(this, BLOCKING, buf, buf, count, type, op, root);
  }

  /** Starts the {@code reduce} of the same arguments. */
  public Request iReduce(Buffer buf, int count, Datatype type, Op op, int root)
      throws MPIException {
    return Reductions.reduce(this, POSTED, buf, buf, count, type, op, root);
  }

  /** Combines all ranks' items on every rank. */
  public void allReduce(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.allReduce(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.allReduce(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** Combines all ranks' items on every rank, in place. */
  public void allReduce(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.allReduce(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code allReduce} of the same arguments. */
  public Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.allReduce(this, POSTED, buf, buf, count, type, op);
  }

  /** Combines all ranks' items, and gives rank r the next {@code counts[r]} of the result. */
  public void reduceScatter(Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, sendbuf, recvbuf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatter(this, POSTED, sendbuf, recvbuf, counts, type, op);
  }

  /** As {@code reduceScatter}, in place: the result is at the buffer's start. */
  public void reduceScatter(Object buf, int[] counts, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatter(this, BLOCKING, buf, buf, counts, type, op);
  }

  /** Starts the {@code reduceScatter} of the same arguments. */
  public Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatter(this, POSTED, buf, buf, counts, type, op);
  }

  /** As {@code reduceScatter}, with the same count for each rank. */
  public void reduceScatterBlock(Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, sendbuf, recvbuf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(
      Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
    return Reductions.reduceScatterBlock(this, POSTED, sendbuf, recvbuf, count, type, op);
  }

  /** As {@code reduceScatterBlock}, in place: the result is at the buffer's start. */
  public void reduceScatterBlock(Object buf, int count, Datatype type, Op op) throws MPIException {
    Reductions.reduceScatterBlock(this, BLOCKING, buf, buf, count, type, op);
  }

  /** Starts the {@code reduceScatterBlock} of the same arguments. */
  public Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op)
      throws MPIException {
    return Reductions.reduceScatterBlock(this, POSTED, buf, buf, count, type, op);
  }
}
