package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The function of a program's own {@link Op}. Override either method, to set {@code inOut[i] =
 * in[i] op inOut[i]} for {@code count} items. It may run on any thread, several times with a piece
 * of the data each, and must not communicate.
 */
public abstract class UserFunction {
  /** For subclasses. */
  public UserFunction() {}

  /** Combines arrays of the datatype's base type: bytes for a pair or a struct. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new MPIException(
        MPI.ERR_OP, getClass().getName() + " must override one of UserFunction's call methods");
  }

  /** Combines buffers in the machine's byte order. Unless overridden, it calls the other method. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Object result = toArray(inOut, datatype);
    call(toArray(in, datatype), result, count, datatype);
    if (result instanceof boolean[] flags) {
      for (int i = 0; i < flags.length; i++) {
        inOut.put(i, flags[i] ? (byte) 1 : (byte) 0);
      }
    } else {
      whole(inOut).copyFrom(BufferAccess.of(result, datatype, false).asSlice(0, inOut.capacity()));
    }
  }

  private static Object toArray(ByteBuffer buffer, Datatype datatype) throws MPIException {
    Primitive base = datatype.content.base();
    int length = Math.ceilDiv(buffer.capacity(), base.bytes);
    Object array =
        switch (base) {
          case BYTE -> new byte[length];
          case BOOLEAN -> new boolean[length];
          case CHAR -> new char[length];
          case SHORT -> new short[length];
          case INT -> new int[length];
          case LONG -> new long[length];
          case FLOAT -> new float[length];
          case DOUBLE -> new double[length];
        };
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < length; i++) {
        flags[i] = buffer.get(i) != 0;
      }
    } else {
      BufferAccess.of(array, datatype, true).copyFrom(whole(buffer));
    }
    return array;
  }

  private static MemorySegment whole(ByteBuffer buffer) {
    return MemorySegment.ofBuffer(buffer.duplicate().clear());
  }
}
