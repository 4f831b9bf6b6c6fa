package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import mpi.TypeMap.Part;
import org.jspecify.annotations.Nullable;

/** Finds the bytes behind a program's array or NIO buffer, and checks that they suit a call. */
@SuppressWarnings("IfChainToSwitch") // A pattern switch is linked at first use, which is slow.
final class BufferAccess {
  static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);

  private BufferAccess() {}

  /**
   * Returns all of a buffer's bytes. A {@code boolean[]} has none that can be viewed, so for that
   * and for null the segment is empty.
   */
  static MemorySegment of(@Nullable Object buffer, Datatype type, boolean written)
      throws MPIException {
    check(buffer, type, written);
    return view(buffer);
  }

  /** Refuses what is no buffer, holds another type, or must be written and cannot be. */
  static void check(@Nullable Object buffer, Datatype type, boolean written) throws MPIException {
    if (written && buffer instanceof Buffer nio && nio.isReadOnly()) {
      throw new MPIException(MPI.ERR_BUFFER, "the buffer is read-only, but this call writes to it");
    } else if (buffer != null && !(buffer instanceof ByteBuffer)) {
      Primitive kind = buffer instanceof Buffer nio ? kindOf(nio) : kindOfArray(buffer);
      if (kind != type.content.wire() && kind != type.content.base() && type.map.size > 0) {
        throw wrongType(kind, type);
      }
    }
  }

  /** As {@link #of}, for a buffer that is checked. */
  static MemorySegment view(@Nullable Object buffer) {
    if (buffer instanceof double[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof int[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof float[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof long[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof byte[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof char[] array) {
      return MemorySegment.ofArray(array);
    } else if (buffer instanceof short[] array) {
      return MemorySegment.ofArray(array);
    }
    return buffer instanceof Buffer nio ? viewOfNio(nio) : EMPTY;
  }

  private static MemorySegment viewOfNio(Buffer buffer) {
    boolean cleared = buffer.position() == 0 && buffer.limit() == buffer.capacity();
    Buffer whole = cleared ? buffer : buffer.duplicate().clear();
    if (whole instanceof CharBuffer text && text.isReadOnly() && !text.isDirect()) {
      // It may wrap a String, whose memory cannot be viewed.
      return MemorySegment.ofArray(text.toString().toCharArray());
    }
    return MemorySegment.ofBuffer(whole);
  }

  private static Primitive kindOfArray(Object buffer) throws MPIException {
    if (buffer instanceof double[]) {
      return Primitive.DOUBLE;
    } else if (buffer instanceof int[]) {
      return Primitive.INT;
    } else if (buffer instanceof float[]) {
      return Primitive.FLOAT;
    } else if (buffer instanceof long[]) {
      return Primitive.LONG;
    } else if (buffer instanceof byte[]) {
      return Primitive.BYTE;
    } else if (buffer instanceof char[]) {
      return Primitive.CHAR;
    } else if (buffer instanceof short[]) {
      return Primitive.SHORT;
    } else if (buffer instanceof boolean[]) {
      return Primitive.BOOLEAN;
    }
    throw new MPIException(
        MPI.ERR_BUFFER,
        "the buffer is a %s; it must be an NIO buffer or a primitive array of one dimension"
            .formatted(buffer.getClass().getTypeName()));
  }

  private static Primitive kindOf(Buffer buffer) {
    if (buffer instanceof DoubleBuffer) {
      return Primitive.DOUBLE;
    } else if (buffer instanceof IntBuffer) {
      return Primitive.INT;
    } else if (buffer instanceof FloatBuffer) {
      return Primitive.FLOAT;
    } else if (buffer instanceof LongBuffer) {
      return Primitive.LONG;
    }
    return buffer instanceof ShortBuffer ? Primitive.SHORT : Primitive.CHAR;
  }

  private static MPIException wrongType(Primitive kind, Datatype type) {
    return new MPIException(
        MPI.ERR_TYPE,
        "the buffer holds %ss, but the datatype is %s; only a ByteBuffer carries any type"
            .formatted(kind, type));
  }

  /** Refuses a view whose numbers arithmetic would read with their bytes reversed. */
  static void checkOrder(Buffer buffer) throws MPIException {
    ByteOrder order = buffer instanceof ByteBuffer bytes ? bytes.order() : orderOf(buffer);
    if (!order.equals(ByteOrder.nativeOrder())) {
      throw new MPIException(
          MPI.ERR_BUFFER,
          "a reduction needs numbers in the machine's byte order; make the buffer with MPI.new..., or call order(ByteOrder.nativeOrder()) on its ByteBuffer");
    }
  }

  private static ByteOrder orderOf(Buffer buffer) {
    return switch (kindOf(buffer)) {
      case DOUBLE -> ((DoubleBuffer) buffer).order();
      case INT -> ((IntBuffer) buffer).order();
      case FLOAT -> ((FloatBuffer) buffer).order();
      case LONG -> ((LongBuffer) buffer).order();
      case SHORT -> ((ShortBuffer) buffer).order();
      default -> ((CharBuffer) buffer).order();
    };
  }

  /** Returns the items of a type from a byte on, if all their data lies within the buffer. */
  static Part items(
      @Nullable Object buffer, MemorySegment segment, long start, long count, Datatype type)
      throws MPIException {
    Part part = type.map.items(start, Sizes.count(count));
    long capacity = buffer instanceof boolean[] flags ? flags.length : segment.byteSize();
    try {
      if (part.size() == 0) {
        return part;
      } else if (buffer == null) {
        throw new MPIException(MPI.ERR_BUFFER, "the buffer is null, but the count is " + count);
      } else if (part.first() < 0) {
        throw new MPIException(
            MPI.ERR_BUFFER,
            "the data of %s would start %d bytes before the buffer".formatted(type, -part.first()));
      } else if (part.end() > capacity) {
        throw new MPIException(
            MPI.ERR_COUNT,
            "a count of %d (%s) reaches to byte %d, but the buffer has %d bytes"
                .formatted(count, type, part.end(), capacity));
      }
      return part;
    } catch (ArithmeticException e) {
      throw new MPIException(
          MPI.ERR_COUNT, "a count of %d (%s) is beyond any buffer".formatted(count, type), e);
    }
  }
}
