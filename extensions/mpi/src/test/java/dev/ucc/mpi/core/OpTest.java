package dev.ucc.mpi.core;

import static dev.ucc.mpi.core.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import mpi.Datatype;
import mpi.DoubleComplex;
import mpi.DoubleInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.UserFunction;
import org.junit.jupiter.api.Test;

class OpTest {
  private static void reduce(Object in, Object inOut, int count, Datatype type, Op op)
      throws MPIException {
    Region left = Region.reduced(in, count, type, op, false);
    Region right = Region.reduced(inOut, count, type, op, true);
    left.pack();
    right.pack();
    right.buffer().reduceFrom(left.buffer(), Operator.bind(op, type));
    right.unpack();
  }

  @Test
  void builtInOperatorsFollowTheType() throws MPIException {
    byte[] bytes = {1};
    reduce(new byte[] {-1}, bytes, 1, MPI.BYTE, MPI.MAX);
    assertArrayEquals(new byte[] {-1}, bytes);
    boolean[] flags = {true, true};
    reduce(new boolean[] {true, false}, flags, 2, MPI.BOOLEAN, MPI.LXOR);
    assertArrayEquals(new boolean[] {false, true}, flags);
    double[] complex = {3, 4};
    reduce(new double[] {1, 2}, complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertEquals(-5, DoubleComplex.get(complex).getReal());
    assertEquals(10, DoubleComplex.get(complex).getImag());
  }

  @Test
  void aTieGoesToTheLowerIndexEvenWithoutTheLastPadding() throws MPIException {
    ByteBuffer in = MPI.newByteBuffer(32);
    ByteBuffer inOut = MPI.newByteBuffer(28);
    MPI.doubleInt.<DoubleInt.Data>getData(in, 1).putIndex(3);
    DoubleInt.Data result = MPI.doubleInt.getData(inOut, 1);
    result.putIndex(5);
    reduce(in, inOut, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
    assertEquals(3, result.getIndex());
  }

  @Test
  void aFunctionSeesItemsAsTheirTypeLaysThemOut() throws MPIException {
    UserFunction digits =
        new UserFunction() {
          @Override
          public void call(Object in, Object inOut, int count, Datatype type) throws MPIException {
            for (int i = 0; i < count * type.getExtent(); i++) {
              ((int[]) inOut)[i] += 10 * ((int[]) in)[i] + (i % 3 == 1 ? 99 : 0);
            }
          }
        };
    Datatype ends = Datatype.createVector(2, 1, 2, MPI.INT);
    ends.commit();
    int[] inOut = {5, 0, 6, 7, 0, 8};
    reduce(new int[] {1, 9, 2, 3, 9, 4}, inOut, 2, ends, new Op(digits, false));
    assertArrayEquals(new int[] {15, 0, 26, 37, 0, 48}, inOut);
  }

  @Test
  void misuseIsRefused() throws MPIException {
    ByteBuffer any = MPI.newByteBuffer(32);
    assertRefused(MPI.ERR_OP, () -> Region.reduced(any, 1, MPI.DOUBLE, MPI.BAND, true));
    assertRefused(MPI.ERR_OP, () -> Region.reduced(any, 1, MPI.INT, MPI.MINLOC, true));
    assertRefused(MPI.ERR_OP, () -> Region.reduced(any, 1, MPI.INT2, MPI.SUM, true));
    assertRefused(MPI.ERR_OP, () -> Region.reduced(any, 1, MPI.FLOAT_COMPLEX, MPI.MAX, true));
    assertRefused(MPI.ERR_OP, MPI.SUM::free);
    Op freed = new Op(new UserFunction() {}, true);
    freed.free();
    assertRefused(MPI.ERR_OP, () -> Operator.bind(freed, MPI.INT));
    boolean little = any.order().equals(ByteOrder.LITTLE_ENDIAN);
    any.order(little ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    assertRefused(
        MPI.ERR_BUFFER, () -> Region.reduced(any.asIntBuffer(), 1, MPI.INT, MPI.SUM, true));
  }
}
