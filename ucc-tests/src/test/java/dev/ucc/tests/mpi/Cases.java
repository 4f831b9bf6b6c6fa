package dev.ucc.tests.mpi;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** What all groups of cases share. They run in a job's ranks, and need only the JDK and mpi.*. */
abstract class Cases {
  /** What stands where no call may write. */
  static final int BLANK = -7;

  interface Call {
    void run() throws MPIException;
  }

  final Intracomm comm;
  final int rank;
  final int size;
  final int next;
  final int previous;

  Cases(Intracomm comm) throws MPIException {
    this.comm = comm;
    rank = comm.getRank();
    size = comm.getSize();
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
  }

  abstract void run() throws MPIException;

  static int[] ints(int count, IntUnaryOperator value) {
    return IntStream.range(0, count).map(value).toArray();
  }

  static int[] array(int... values) {
    return values;
  }

  static int[] blanks(int count) {
    return ints(count, _ -> BLANK);
  }

  /** Returns values that tell their rank and their place. */
  static int[] data(int rank, int count) {
    return ints(count, i -> 1000 * (rank + 1) + i);
  }

  static void holds(int[] expected, Ints actual) {
    same(expected, actual.values());
  }

  static void same(Object expected, Object actual) {
    if (!Objects.deepEquals(expected, actual)) {
      String both = Arrays.deepToString(new Object[] {expected, actual});
      throw new AssertionError(
          "[expected, actual]: " + both.substring(0, Math.min(both.length(), 1000)));
    }
  }

  static void fails(int errorClass, Call call) {
    try {
      call.run();
    } catch (MPIException e) {
      if (e.getErrorClass() != errorClass || e.getErrorCode() == MPI.SUCCESS) {
        throw new AssertionError("class " + e.getErrorClass() + ", not " + errorClass, e);
      }
      return;
    }
    throw new AssertionError("no error of class " + errorClass);
  }

  static Datatype committed(Datatype type) throws MPIException {
    type.commit();
    return type;
  }
}
