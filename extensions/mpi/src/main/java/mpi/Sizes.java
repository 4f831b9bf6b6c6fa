package mpi;

import org.jspecify.annotations.Nullable;

/** Checks counts, and the arrays that hold one entry for each rank or block. */
final class Sizes {
  private Sizes() {}

  static long count(long count) throws MPIException {
    if (count < 0) {
      throw new MPIException(MPI.ERR_COUNT, "the count is " + count + "; it must be 0 or more");
    }
    return count;
  }

  static int[] entries(int @Nullable [] array, int needed, String what) throws MPIException {
    if (array == null || array.length < needed) {
      throw tooFew(what, array == null ? -1 : array.length, needed);
    }
    return array;
  }

  static Datatype[] entries(Datatype @Nullable [] array, int needed) throws MPIException {
    if (array == null || array.length < needed) {
      throw tooFew("datatypes", array == null ? -1 : array.length, needed);
    }
    return array;
  }

  private static MPIException tooFew(String what, int length, int needed) {
    return new MPIException(
        MPI.ERR_ARG,
        length < 0
            ? "the array of " + what + " is null"
            : "there are %d %s, but %d are needed".formatted(length, what, needed));
  }
}
