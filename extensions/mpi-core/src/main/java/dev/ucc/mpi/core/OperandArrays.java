package dev.ucc.mpi.core;

import java.nio.ByteBuffer;

/** Copies a reduction's operands to and from arrays of the base type, for a program's function. */
public final class OperandArrays {
  private OperandArrays() {}

  public static Object toArray(ByteBuffer buffer, MpiType type) {
    Primitive base = type.content.base();
    int length = Math.ceilDiv(buffer.capacity(), base.bytes);
    Object array =
        switch (base) {
          case BYTE, OBJECT -> new byte[length];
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
      BufferAccess.view(array).copyFrom(BufferAccess.view(buffer));
    }
    return array;
  }

  /** Copies back what {@link #toArray} has returned for the buffer. */
  public static void store(Object array, ByteBuffer buffer) {
    if (array instanceof boolean[] flags) {
      for (int i = 0; i < flags.length; i++) {
        buffer.put(i, flags[i] ? (byte) 1 : (byte) 0);
      }
    } else {
      BufferAccess.view(buffer).copyFrom(BufferAccess.view(array).asSlice(0, buffer.capacity()));
    }
  }
}
