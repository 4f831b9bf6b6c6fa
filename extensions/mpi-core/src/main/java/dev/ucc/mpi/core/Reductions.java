package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Team;
import dev.ucc.jit.NotInlined;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the calls that combine data into collectives. One buffer on both sides is in place. */
public final class Reductions {
  private Reductions() {}

  public static <E extends Exception> @Nullable PostedCall reduce(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op,
      int root)
      throws E {
    try {
      if (!Errors.isRoot(comm.team(), root)) {
        Buffer sent = OwnBlock.packed(Region.reduced(sendbuf, count, type, op, false));
        return mode.launch(
            comm, Collective.reduce(sent, null, Operator.bind(op, type), root), null);
      }
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Buffer sent = source(sendbuf, recvbuf, to, count, type, op);
      return mode.launch(
          comm, Collective.reduce(sent, to.buffer(), Operator.bind(op, type), root), to);
    } catch (RuntimeException e) {
      throw comm.raise("reduce", e);
    }
  }

  @NotInlined
  public static <E extends Exception> @Nullable PostedCall allReduce(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op)
      throws E {
    try {
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Region from = isSame(sendbuf, recvbuf) ? to : Region.reduced(sendbuf, count, type, op, false);
      Collective made =
          Collective.allreduce(OwnBlock.packed(from), to.buffer(), Operator.bind(op, type));
      return mode.launch(comm, made, to);
    } catch (RuntimeException e) {
      throw comm.raise("allReduce", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall scan(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op)
      throws E {
    try {
      Region to = Region.reduced(recvbuf, count, type, op, true);
      Buffer sent = source(sendbuf, recvbuf, to, count, type, op);
      return mode.launch(comm, Collective.scan(sent, to.buffer(), Operator.bind(op, type)), to);
    } catch (RuntimeException e) {
      throw comm.raise("scan", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall exScan(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op)
      throws E {
    try {
      boolean first = comm.team().rank() == 0;
      // Rank 0 gets no result, so it may have no buffer for one.
      Region to = Region.reduced(first ? sendbuf : recvbuf, count, type, op, !first);
      Buffer sent = source(sendbuf, first ? sendbuf : recvbuf, to, count, type, op);
      Buffer result = first && sent.segment().isReadOnly() ? OwnBlock.copyOf(sent) : to.buffer();
      return mode.launch(
          comm, Collective.exclusiveScan(sent, result, Operator.bind(op, type)), first ? null : to);
    } catch (RuntimeException e) {
      throw comm.raise("exScan", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall reduceScatterBlock(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      MpiType type,
      Operator op)
      throws E {
    try {
      Team team = comm.team();
      Region all =
          Region.reduced(sendbuf, OwnBlock.total(team, count), type, op, isSame(sendbuf, recvbuf));
      Region to = isSame(sendbuf, recvbuf) ? all : Region.reduced(recvbuf, count, type, op, true);
      Buffer result = to.buffer().slice(0, count * Region.reducedUnit(type, op));
      Collective call =
          Collective.reduceScatter(OwnBlock.packed(all), result, Operator.bind(op, type));
      return mode.launch(comm, call, to, result.byteSize());
    } catch (RuntimeException e) {
      throw comm.raise("reduceScatterBlock", e);
    }
  }

  public static <E extends Exception> @Nullable PostedCall reduceScatter(
      MpiCommunicator<E> comm,
      CallMode mode,
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int[] counts,
      MpiType type,
      Operator op)
      throws E {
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
          Collective.reduceScatterv(
              OwnBlock.packed(all), result, elements, Operator.bind(op, type));
      return mode.launch(comm, call, to, result.byteSize());
    } catch (RuntimeException e) {
      throw comm.raise("reduceScatter", e);
    }
  }

  public static void local(
      @Nullable Object in, @Nullable Object inOut, int count, MpiType type, Operator op) {
    try {
      MpiJob.check();
      Buffer left = OwnBlock.packed(Region.reduced(in, count, type, op, false));
      Region right = Region.reduced(inOut, count, type, op, true);
      OwnBlock.packed(right).reduceFrom(left, Operator.bind(op, type));
      right.unpack();
    } catch (RuntimeException e) {
      throw Errors.describe("reduceLocal", e);
    }
  }

  private static Buffer source(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      Region to,
      int count,
      MpiType type,
      Operator op) {
    return OwnBlock.packed(
        isSame(sendbuf, recvbuf) ? to : Region.reduced(sendbuf, count, type, op, false));
  }

  /** Compares by identity: NIO buffers are equal if their contents are. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean isSame(@Nullable Object sendbuf, @Nullable Object recvbuf) {
    return sendbuf == recvbuf
        || (sendbuf instanceof BufferOffset one
            && recvbuf instanceof BufferOffset other
            && one.whole() == other.whole()
            && one.offset() == other.offset());
  }

  private static long[] checked(int[] counts, int ranks) {
    if (Errors.given(MpiError.ERR_ARG, "array of counts", counts).length < ranks) {
      throw new MpiError(
          MpiError.ERR_ARG, "there are %d counts for %d ranks".formatted(counts.length, ranks));
    }
    long[] items = Arrays.stream(counts, 0, ranks).asLongStream().toArray();
    if (Arrays.stream(items).anyMatch(count -> count < 0)) {
      throw new MpiError(
          MpiError.ERR_COUNT,
          "the counts are " + Arrays.toString(items) + "; each must be 0 or more");
    }
    return items;
  }
}
