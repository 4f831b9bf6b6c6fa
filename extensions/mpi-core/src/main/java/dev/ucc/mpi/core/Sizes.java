package dev.ucc.mpi.core;

import org.jspecify.annotations.Nullable;

/** Checks counts, and the arrays that hold one entry for each rank or block. */
public final class Sizes {
  private Sizes() {}

  public static long count(long count) {
    if (count < 0) {
      throw new MpiError(MpiError.ERR_COUNT, "the count is " + count + "; it must be 0 or more");
    }
    return count;
  }

  public static int[] entries(int @Nullable [] array, int needed, String what) {
    if (array == null || array.length < needed) {
      throw tooFew(what, array == null ? -1 : array.length, needed);
    }
    return array;
  }

  static MpiType[] entries(MpiType @Nullable [] array, int needed) {
    if (array == null || array.length < needed) {
      throw tooFew("datatypes", array == null ? -1 : array.length, needed);
    }
    return array;
  }

  private static MpiError tooFew(String what, int length, int needed) {
    return new MpiError(
        MpiError.ERR_ARG,
        length < 0
            ? "the array of " + what + " is null"
            : "there are %d %s, but %d are needed".formatted(length, what, needed));
  }
}
