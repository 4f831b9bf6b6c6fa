package dev.ucc.tests.mpi;

import static mpi.MPI.INT;

import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;

/** The collectives that reduce, in every form, with a predefined operator and a user's. */
final class Reductions extends Collectives {
  private final Op op;
  private final IntBinaryOperator arithmetic;

  Reductions(Intracomm comm, Form form, Op op, IntBinaryOperator arithmetic) throws MPIException {
    super(comm, form);
    this.op = op;
    this.arithmetic = arithmetic;
  }

  /** Joins decimal digits, and keeps the last nine. It is associative, and does not commute. */
  static int join(int left, int right) {
    String digits = Integer.toString(left) + right;
    return Integer.parseInt(digits.substring(Math.max(0, digits.length() - 9)));
  }

  static Op joining() {
    return new Op(
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) {
            int[] right = (int[]) inOut;
            for (int i = 0; i < count; i++) {
              right[i] = join(((int[]) in)[i], right[i]);
            }
          }
        },
        false);
  }

  private static int digit(int rank, int index) {
    return 1 + (rank + index) % 9;
  }

  private Ints mine(int length) {
    return of(ints(length, i -> digit(rank, i)));
  }

  private int[] reduced(int ranks, int from, int length) {
    return ints(
        length,
        i ->
            IntStream.range(0, ranks)
                .map(r -> digit(r, from + i))
                .reduce(arithmetic)
                .orElseThrow());
  }

  @Override
  void run() throws MPIException {
    reduce();
    scan();
    reduceScatter();
    Ints inOut = of(ints(count, i -> digit(1, i)));
    Comm.reduceLocal(of(ints(count, i -> digit(0, i))).raw(), inOut.raw(), count, INT, op);
    holds(reduced(2, 0, count), inOut);
  }

  private void reduce() throws MPIException {
    int[] expected = reduced(size, 0, count);
    Ints in = mine(count);
    Ints out = atRoot ? of(blanks(count)) : new Ints(null, null);
    either(
        () -> comm.reduce(in.raw(), out.raw(), count, INT, op, root),
        () -> comm.iReduce(in.nio(), out.nio(), count, INT, op, root));
    Ints one = mine(count);
    either(
        () -> comm.reduce(one.raw(), count, INT, op, root),
        () -> comm.iReduce(one.nio(), count, INT, op, root));
    holds(atRoot ? expected : in.values(), one);
    if (atRoot) {
      holds(expected, out);
    }
    Ints all = of(blanks(count));
    either(
        () -> comm.allReduce(in.raw(), all.raw(), count, INT, op),
        () -> comm.iAllReduce(in.nio(), all.nio(), count, INT, op));
    holds(expected, all);
    holds(mine(count).values(), in);
    either(
        () -> comm.allReduce(in.raw(), count, INT, op),
        () -> comm.iAllReduce(in.nio(), count, INT, op));
    holds(expected, in);
  }

  private void scan() throws MPIException {
    Ints in = mine(count);
    Ints out = of(blanks(count));
    either(
        () -> comm.scan(in.raw(), out.raw(), count, INT, op),
        () -> comm.iScan(in.nio(), out.nio(), count, INT, op));
    either(() -> comm.scan(in.raw(), count, INT, op), () -> comm.iScan(in.nio(), count, INT, op));
    holds(reduced(rank + 1, 0, count), out);
    holds(reduced(rank + 1, 0, count), in);
    Ints exIn = mine(count);
    Ints exOut = of(blanks(count));
    either(
        () -> comm.exScan(exIn.raw(), exOut.raw(), count, INT, op),
        () -> comm.iExScan(exIn.nio(), exOut.nio(), count, INT, op));
    either(
        () -> comm.exScan(exIn.raw(), count, INT, op),
        () -> comm.iExScan(exIn.nio(), count, INT, op));
    if (rank > 0) {
      holds(reduced(rank, 0, count), exOut);
      holds(reduced(rank, 0, count), exIn);
    }
  }

  private void reduceScatter() throws MPIException {
    Ints in = mine(size * count);
    Ints out = of(blanks(count));
    either(
        () -> comm.reduceScatterBlock(in.raw(), out.raw(), count, INT, op),
        () -> comm.iReduceScatterBlock(in.nio(), out.nio(), count, INT, op));
    either(
        () -> comm.reduceScatterBlock(in.raw(), count, INT, op),
        () -> comm.iReduceScatterBlock(in.nio(), count, INT, op));
    holds(reduced(size, rank * count, count), out);
    same(out.values(), Arrays.copyOf(in.values(), count));
    Ints inV = mine(IntStream.of(counts).sum());
    Ints outV = of(blanks(counts[rank]));
    either(
        () -> comm.reduceScatter(inV.raw(), outV.raw(), counts, INT, op),
        () -> comm.iReduceScatter(inV.nio(), outV.nio(), counts, INT, op));
    either(
        () -> comm.reduceScatter(inV.raw(), counts, INT, op),
        () -> comm.iReduceScatter(inV.nio(), counts, INT, op));
    holds(reduced(size, IntStream.of(counts).limit(rank).sum(), counts[rank]), outV);
    same(outV.values(), Arrays.copyOf(inV.values(), counts[rank]));
  }
}
