package dev.ucc.tests.mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.FloatComplex;
import mpi.FloatInt;
import mpi.Int2;
import mpi.Intracomm;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.ShortInt;
import mpi.UserFunction;

/**
 * Every predefined type with every operator that suits it, and the views of pairs and complexes.
 */
final class BasicTypes extends Cases {
  private record Operator(Op op, boolean forReals, LongBinaryOperator arithmetic) {}

  private static final List<Operator> OPERATORS =
      List.of(
          new Operator(MPI.SUM, true, Long::sum),
          new Operator(MPI.PROD, true, (a, b) -> a * b),
          new Operator(MPI.MIN, true, Math::min),
          new Operator(MPI.MAX, true, Math::max),
          new Operator(MPI.BAND, false, (a, b) -> a & b),
          new Operator(MPI.BOR, false, (a, b) -> a | b),
          new Operator(MPI.BXOR, false, (a, b) -> a ^ b),
          new Operator(MPI.LAND, false, (a, b) -> a != 0 && b != 0 ? 1 : 0),
          new Operator(MPI.LOR, false, (a, b) -> a != 0 || b != 0 ? 1 : 0),
          new Operator(MPI.LXOR, false, (a, b) -> (a != 0) != (b != 0) ? 1 : 0));

  BasicTypes(Intracomm comm) throws MPIException {
    super(comm);
  }

  /**
   * The adapter remembers repeated calls, which must still see every change of data or argument.
   */
  private void repeat() throws MPIException {
    int[] in = new int[2];
    int[] out = new int[2];
    boolean[] flags = new boolean[1];
    Datatype two = committed(Datatype.createContiguous(2, MPI.INT));
    for (int round = 1; round <= 30; round++) {
      in[0] = round;
      in[1] = rank;
      comm.allReduce(in, out, 1, two, MPI.MAX);
      same(List.of(round, size - 1), List.of(out[0], out[1]));
      comm.allReduce(in, out, 1, MPI.INT, MPI.SUM);
      same(List.of(round * size, size - 1), List.of(out[0], out[1]));
      comm.allReduce(in, out, 2, MPI.INT, MPI.MIN);
      same(List.of(round, 0), List.of(out[0], out[1]));
      flags[0] = round % 2 == 0;
      comm.allReduce(flags, 1, MPI.BOOLEAN, MPI.LOR);
      same(round % 2 == 0, flags[0]);
    }
    two.free();
    comm.setErrhandler(MPI.ERRORS_RETURN);
    fails(MPI.ERR_TYPE, () -> comm.allReduce(in, out, 1, two, MPI.MAX));
    comm.setErrhandler(MPI.ERRORS_ARE_FATAL);
  }

  @Override
  void run() throws MPIException {
    repeat();
    for (Operator operator : OPERATORS) {
      long expected =
          LongStream.range(0, size)
              .map(r -> (r + 1) % 3)
              .reduce(operator.arithmetic())
              .orElseThrow();
      integers(operator.op(), (rank + 1) % 3, (int) expected);
      if (operator.forReals()) {
        reals(operator.op(), (rank + 1) % 3, (int) expected);
      }
    }
    booleans();
    pairs();
    complexes();
    userFunctionOnBytes();
  }

  private void integers(Op op, int mine, int expected) throws MPIException {
    byte[] bytes = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newByteBuffer(2).put(1, (byte) mine), 1),
        MPI.slice(bytes, 1),
        1,
        MPI.BYTE,
        op);
    same(new byte[] {9, (byte) expected}, bytes);
    bytes[0] = (byte) mine;
    comm.allReduce(bytes, 1, MPI.BYTE, op);
    same(bytes[1], bytes[0]);
    char[] chars = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newCharBuffer(2).put(1, (char) mine), 1),
        MPI.slice(chars, 1),
        1,
        MPI.CHAR,
        op);
    same(new char[] {9, (char) expected}, chars);
    chars[0] = (char) mine;
    comm.allReduce(chars, 1, MPI.CHAR, op);
    same(chars[1], chars[0]);
    short[] shorts = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newShortBuffer(2).put(1, (short) mine), 1),
        MPI.slice(shorts, 1),
        1,
        MPI.SHORT,
        op);
    same(new short[] {9, (short) expected}, shorts);
    shorts[0] = (short) mine;
    comm.allReduce(shorts, 1, MPI.SHORT, op);
    same(shorts[1], shorts[0]);
    int[] ints = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newIntBuffer(2).put(1, mine), 1), MPI.slice(ints, 1), 1, MPI.INT, op);
    same(new int[] {9, expected}, ints);
    ints[0] = mine;
    comm.allReduce(ints, 1, MPI.INT, op);
    same(ints[1], ints[0]);
    long[] longs = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newLongBuffer(2).put(1, mine), 1), MPI.slice(longs, 1), 1, MPI.LONG, op);
    same(new long[] {9, expected}, longs);
    longs[0] = mine;
    comm.allReduce(longs, 1, MPI.LONG, op);
    same(longs[1], longs[0]);
  }

  private void reals(Op op, int mine, int expected) throws MPIException {
    float[] floats = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newFloatBuffer(2).put(1, (float) mine), 1),
        MPI.slice(floats, 1),
        1,
        MPI.FLOAT,
        op);
    same(new float[] {9, (float) expected}, floats);
    floats[0] = (float) mine;
    comm.allReduce(floats, 1, MPI.FLOAT, op);
    same(floats[1], floats[0]);
    double[] doubles = {9, 9};
    comm.allReduce(
        MPI.slice(MPI.newDoubleBuffer(2).put(1, (double) mine), 1),
        MPI.slice(doubles, 1),
        1,
        MPI.DOUBLE,
        op);
    same(new double[] {9, (double) expected}, doubles);
    doubles[0] = (double) mine;
    comm.allReduce(doubles, 1, MPI.DOUBLE, op);
    same(doubles[1], doubles[0]);
  }

  private void booleans() throws MPIException {
    boolean[] mine = {true, rank == 0, false};
    boolean[] all = new boolean[3];
    comm.allReduce(mine, all, 3, MPI.BOOLEAN, MPI.LAND);
    same(new boolean[] {true, size == 1, false}, all);
    comm.allReduce(mine, all, 3, MPI.BOOLEAN, MPI.LXOR);
    same(new boolean[] {size % 2 == 1, true, false}, all);
    comm.bcast(mine, 3, MPI.BOOLEAN, 0);
    same(new boolean[] {true, true, false}, mine);
  }

  private void pairs() throws MPIException {
    ByteBuffer bytes = MPI.newByteBuffer(32);

    Int2.Data int2 = MPI.int2.getData(bytes, 1);
    int2.putValue(-rank);
    int2.putIndex(10 + rank);
    comm.allReduce(bytes, 2, MPI.INT2, MPI.MINLOC);
    same((1 - size), int2.getValue());
    same(9 + size, int2.getIndex());

    ShortInt.Data shortInt = MPI.shortInt.getData(bytes, 1);
    shortInt.putValue((short) -rank);
    shortInt.putIndex(10 + rank);
    comm.allReduce(bytes, 2, MPI.SHORT_INT, MPI.MINLOC);
    same((short) (1 - size), shortInt.getValue());
    same(9 + size, shortInt.getIndex());

    LongInt.Data longInt = MPI.longInt.getData(bytes, 1);
    longInt.putValue((long) -rank);
    longInt.putIndex(10 + rank);
    comm.allReduce(bytes, 2, MPI.LONG_INT, MPI.MINLOC);
    same((long) (1 - size), longInt.getValue());
    same(9 + size, longInt.getIndex());

    FloatInt.Data floatInt = MPI.floatInt.getData(bytes, 1);
    floatInt.putValue((float) -rank);
    floatInt.putIndex(10 + rank);
    comm.allReduce(bytes, 2, MPI.FLOAT_INT, MPI.MINLOC);
    same((float) (1 - size), floatInt.getValue());
    same(9 + size, floatInt.getIndex());

    DoubleInt.Data doubleInt = MPI.doubleInt.getData(bytes, 1);
    doubleInt.putValue((double) -rank);
    doubleInt.putIndex(10 + rank);
    comm.allReduce(bytes, 2, MPI.DOUBLE_INT, MPI.MINLOC);
    same((double) (1 - size), doubleInt.getValue());
    same(9 + size, doubleInt.getIndex());

    int[] pair = {rank, -rank};
    comm.allReduce(pair, 1, MPI.INT2, MPI.MAXLOC);
    same(array(size - 1, 1 - size), pair);
  }

  private void complexes() throws MPIException {
    // The product of one i from each rank.
    int real = array(1, 0, -1, 0)[size % 4];
    int imaginary = array(0, 1, 0, -1)[size % 4];

    float[] floats = new float[4];
    FloatBuffer floatBuffer = MPI.newFloatBuffer(4);
    ByteBuffer floatBytes = MPI.newByteBuffer(4 * Float.BYTES);
    List<FloatComplex> floatViews =
        List.of(
            FloatComplex.get(floats),
            FloatComplex.get(floats, 1),
            FloatComplex.get(floatBuffer),
            FloatComplex.get(floatBuffer, 1),
            FloatComplex.get(floatBytes),
            FloatComplex.get(floatBytes, 1));
    for (FloatComplex z : floatViews) {
      z.putReal(0);
      z.putImag(1);
    }
    for (Object buffer : List.of(floats, floatBuffer, floatBytes)) {
      comm.allReduce(buffer, 2, MPI.FLOAT_COMPLEX, MPI.PROD);
    }
    for (FloatComplex z : floatViews) {
      same(array(real, imaginary), array((int) z.getReal(), (int) z.getImag()));
      same(imaginary, (int) z.getBuffer().get(1));
    }

    double[] doubles = new double[4];
    DoubleBuffer doubleBuffer = MPI.newDoubleBuffer(4);
    ByteBuffer doubleBytes = MPI.newByteBuffer(4 * Double.BYTES);
    List<DoubleComplex> doubleViews =
        List.of(
            DoubleComplex.get(doubles),
            DoubleComplex.get(doubles, 1),
            DoubleComplex.get(doubleBuffer),
            DoubleComplex.get(doubleBuffer, 1),
            DoubleComplex.get(doubleBytes),
            DoubleComplex.get(doubleBytes, 1));
    for (DoubleComplex z : doubleViews) {
      z.putReal(0);
      z.putImag(1);
    }
    for (Object buffer : List.of(doubles, doubleBuffer, doubleBytes)) {
      comm.allReduce(buffer, 2, MPI.DOUBLE_COMPLEX, MPI.PROD);
    }
    for (DoubleComplex z : doubleViews) {
      same(array(real, imaginary), array((int) z.getReal(), (int) z.getImag()));
      same(imaginary, (int) z.getBuffer().get(1));
    }
  }

  private void userFunctionOnBytes() throws MPIException {
    UserFunction add =
        new UserFunction() {
          @Override
          public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) {
            for (int at = 0; at < 3 * count * Long.BYTES; at += Long.BYTES) {
              inOut.putLong(at, in.getLong(at) + inOut.getLong(at));
            }
          }
        };
    Op op = new Op(add, true);
    same(true, op.isCommutative());
    long[] values = LongStream.range(0, 60_000).toArray();
    comm.allReduce(values, 20_000, committed(Datatype.createContiguous(3, MPI.LONG)), op);
    same(LongStream.range(0, 60_000).map(i -> i * size).toArray(), values);
    op.free();
    same(true, op.isNull());
  }
}
