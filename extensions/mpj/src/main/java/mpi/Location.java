package mpi;

import dev.ucc.mpi.core.MpiError;
import java.lang.reflect.Array;

/** {@link MPI#MAXLOC} and {@link MPI#MINLOC}, on pairs whose index has the value's type. */
final class Location extends User_function {
  private final int sign;

  /** Takes 1 for the greatest value, and -1 for the least. */
  Location(int sign) {
    this.sign = sign;
  }

  @Override
  public void Call(Object in, int inStart, Object inOut, int inOutStart, int count, Datatype type) {
    if (type.Size() != 2 || type.Extent() != 2) {
      throw new MpiError(MpiError.ERR_OP, "MAXLOC and MINLOC need pairs such as INT2, not " + type);
    }
    for (int i = 0; i < 2 * count; i += 2) {
      int order = sign * compare(in, inStart + i, inOut, inOutStart + i);
      if (order > 0
          || (order == 0 && compare(in, inStart + i + 1, inOut, inOutStart + i + 1) < 0)) {
        System.arraycopy(in, inStart + i, inOut, inOutStart + i, 2);
      }
    }
  }

  private static int compare(Object one, int i, Object other, int j) {
    return one instanceof long[] longs
        ? Long.compare(longs[i], Array.getLong(other, j))
        : Double.compare(Array.getDouble(one, i) + 0.0, Array.getDouble(other, j) + 0.0);
  }
}
