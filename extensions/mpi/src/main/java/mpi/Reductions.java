package mpi;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Team;
import dev.ucc.jit.NotInlined;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the calls that combine data into collectives. One buffer on both sides is in place. */
final class Reductions {
  private Reductions() {}

  static Request reduce(
      Comm comm,
      CallMode mode,
      Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      Datatype type,
      Op op,
      int root)
      throws MPIException {
    try {
      if (!Errors.isRoot(comm.team(), root)) {
        Buffer sent = OwnBlock.packed(Region.reduced(sendbuf, count, type, op, false));
        return mode.launch(comm, Collective.reduce(sent, null, Op.bind(op, type), root), null);
      }
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Buffer sent = source(sendbuf, recvbuf, to, count, type, op);
      return mode.launch(comm, Collective.reduce(sent, to.buffer(), Op.bind(op, type), root), to);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("reduce", e);
    }
  }

  @NotInlined
  static Request allReduce(
      Comm comm, CallMode mode, Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Region from = isSame(sendbuf, recvbuf) ? to : Region.reduced(sendbuf, count, type, op, false);
      Collective made = Collective.allreduce(OwnBlock.packed(from), to.buffer(), Op.bind(op, type));
      return mode.launch(comm, made, to);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("allReduce", e);
    }
  }

  static Request scan(
      Comm comm, CallMode mode, Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Buffer sent = source(sendbuf, recvbuf, to, count, type, op);
      return mode.launch(comm, Collective.scan(sent, to.buffer(), Op.bind(op, type)), to);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("scan", e);
    }
  }

  static Request exScan(
      Comm comm, CallMode mode, Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      boolean first = comm.team().rank() == 0;
      // Rank 0 gets no result, so it may have no buffer for one.
      Region to = Region.reduced(first ? sendbuf : recvbuf, count, type, op, !first);
      Buffer sent = source(sendbuf, first ? sendbuf : recvbuf, to, count, type, op);
      Buffer result = first && sent.segment().isReadOnly() ? OwnBlock.copyOf(sent) : to.buffer();
      return mode.launch(
          comm, Collective.exclusiveScan(sent, result, Op.bind(op, type)), first ? null : to);
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("exScan", e);
    }
  }

  static Request reduceScatterBlock(
      Comm comm, CallMode mode, Object sendbuf, Object recvbuf, int count, Datatype type, Op op)
      throws MPIException {
    try {
      Team team = comm.team();
      Region all =
          Region.reduced(sendbuf, OwnBlock.total(team, count), type, op, isSame(sendbuf, recvbuf));
      Region to = isSame(sendbuf, recvbuf) ? all : Region.reduced(recvbuf, count, type, op, true);
      Buffer result = to.buffer().slice(0, count * Region.reducedUnit(type, op));
      Collective call = Collective.reduceScatter(OwnBlock.packed(all), result, Op.bind(op, type));
      return mode.launch(comm, call, to, result.byteSize());
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("reduceScatterBlock", e);
    }
  }

  static Request reduceScatter(
      Comm comm, CallMode mode, Object sendbuf, Object recvbuf, int[] counts, Datatype type, Op op)
      throws MPIException {
    try {
      Team team = comm.team();
      long[] items = checked(counts, team.size());
      Region all =
          Region.reduced(sendbuf, Arrays.stream(items).sum(), type, op, isSame(sendbuf, recvbuf));
      Region to =
          isSame(sendbuf, recvbuf)
              ? all
              : Region.reduced(recvbuf, items[team.rank()], type, op, true);
      long unit = Region.reducedUnit(type, op);
      long[] elements = Arrays.stream(items).map(count -> count * unit).toArray();
      Buffer result = to.buffer().slice(0, elements[team.rank()]);
      Collective call =
          Collective.reduceScatterv(OwnBlock.packed(all), result, elements, Op.bind(op, type));
      return mode.launch(comm, call, to, result.byteSize());
    } catch (MPIException | RuntimeException e) {
      throw comm.raise("reduceScatter", e);
    }
  }

  static void local(Object in, Object inOut, int count, Datatype type, Op op) throws MPIException {
    try {
      MpiJob.check();
      Buffer left = OwnBlock.packed(Region.reduced(in, count, type, op, false));
      Region right = Region.reduced(inOut, count, type, op, true);
      OwnBlock.packed(right).reduceFrom(left, Op.bind(op, type));
      right.unpack();
    } catch (MPIException | RuntimeException e) {
      throw MpiJob.raise(Errors.describe("reduceLocal", e));
    }
  }

  private static Buffer source(
      Object sendbuf, @Nullable Object recvbuf, Region to, int count, Datatype type, Op op)
      throws MPIException {
    return OwnBlock.packed(
        isSame(sendbuf, recvbuf) ? to : Region.reduced(sendbuf, count, type, op, false));
  }

  /** Compares by identity: NIO buffers are equal if their contents are. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(Object sendbuf, @Nullable Object recvbuf) {
    return sendbuf == recvbuf;
  }

  private static long[] checked(int[] counts, int ranks) throws MPIException {
    if (Errors.given(MPI.ERR_ARG, "array of counts", counts).length < ranks) {
      throw new MPIException(
          MPI.ERR_ARG, "there are %d counts for %d ranks".formatted(counts.length, ranks));
    }
    long[] items = Arrays.stream(counts, 0, ranks).asLongStream().toArray();
    if (Arrays.stream(items).anyMatch(count -> count < 0)) {
      throw new MPIException(
          MPI.ERR_COUNT, "the counts are " + Arrays.toString(items) + "; each must be 0 or more");
    }
    return items;
  }
}
