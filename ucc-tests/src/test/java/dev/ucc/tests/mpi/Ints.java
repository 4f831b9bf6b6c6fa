package dev.ucc.tests.mpi;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import mpi.MPI;

/** Some ints, held in one of the ways in which a program may hold them. */
record Ints(Object raw, IntBuffer view) {
  enum Kind {
    ARRAY,
    SLICE_OF_ARRAY,
    DIRECT,
    DIRECT_BYTES;

    Ints of(int... values) {
      int count = values.length;
      Object raw =
          switch (this) {
            case ARRAY -> new int[count];
            case SLICE_OF_ARRAY -> MPI.slice(new int[count + 3], 3);
            case DIRECT -> MPI.newIntBuffer(count);
            case DIRECT_BYTES -> MPI.newByteBuffer(count * Integer.BYTES);
          };
      IntBuffer view =
          switch (raw) {
            case int[] array -> IntBuffer.wrap(array);
            case ByteBuffer bytes -> bytes.asIntBuffer();
            default -> ((IntBuffer) raw).duplicate();
          };
      if (raw instanceof Buffer buffer) {
        buffer.position(buffer.capacity() / 2).limit(buffer.position()); // MPI ignores both.
      }
      return new Ints(raw, view.put(0, values));
    }
  }

  Buffer nio() {
    return (Buffer) raw;
  }

  int[] values() {
    int[] values = new int[view.capacity()];
    view.get(0, values);
    return values;
  }
}
