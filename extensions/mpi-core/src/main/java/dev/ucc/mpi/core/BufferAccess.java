package dev.ucc.mpi.core;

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
import org.jspecify.annotations.Nullable;

/** Finds the bytes behind a program's array or NIO buffer, and checks that they suit a call. */
@SuppressWarnings("IfChainToSwitch") // A pattern switch is linked at first use, which is slow.
final class BufferAccess {
  static final MemorySegment EMPTY = MemorySegment.ofArray(new byte[0]);

  private BufferAccess() {}

  /**
   * Refuses what is no buffer, or must be written and cannot be.
   *
   * @param strict whether to refuse one that holds another primitive than the type's, too
   */
  static void check(@Nullable Object data, MpiType type, boolean written, boolean strict) {
    Object buffer = data instanceof BufferOffset part ? part.whole() : data;
    if (written && buffer instanceof Buffer nio && nio.isReadOnly()) {
      throw new MpiError(
          MpiError.ERR_BUFFER, "the buffer is read-only, but this call writes to it");
    } else if (buffer != null && !(buffer instanceof ByteBuffer)) {
      Primitive kind = kindOfAny(buffer);
      if (kind != type.content.wire()
          && kind != type.content.base()
          && type.map.size > 0
          && (strict || kind == Primitive.BOOLEAN)) {
        throw wrongType(kind, type);
      }
    }
  }

  private static Primitive kindOfAny(Object buffer) {
    return buffer instanceof Buffer nio ? kindOf(nio) : kindOfArray(buffer);
  }

  /**
   * Returns the bytes of a checked buffer, from its offset on. A {@code boolean[]} has none that
   * can be viewed, so for that, for null and for an offset outside the buffer the segment is empty.
   */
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
    } else if (buffer instanceof BufferOffset part) {
      MemorySegment whole = view(part.whole());
      long start = startBytes(part);
      return (start < 0 || start > whole.byteSize()) ? EMPTY : whole.asSlice(start);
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

  private static Primitive kindOfArray(Object buffer) {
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
    throw new MpiError(
        MpiError.ERR_BUFFER,
        "the buffer is a %s; it must be an NIO buffer or a primitive array of one dimension"
            .formatted(buffer.getClass().getTypeName()));
  }

  private static Primitive kindOf(Buffer buffer) {
    if (buffer instanceof ByteBuffer) {
      return Primitive.BYTE;
    } else if (buffer instanceof DoubleBuffer) {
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

  private static MpiError wrongType(Primitive kind, MpiType type) {
    return new MpiError(
        MpiError.ERR_TYPE, "the buffer holds %ss, but the datatype is %s".formatted(kind, type));
  }

  /** Refuses a view whose numbers arithmetic would read with their bytes reversed. */
  static void checkOrder(Buffer buffer) {
    ByteOrder order = buffer instanceof ByteBuffer bytes ? bytes.order() : orderOf(buffer);
    if (!order.equals(ByteOrder.nativeOrder())) {
      throw new MpiError(
          MpiError.ERR_BUFFER,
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

  static long startBytes(BufferOffset part) {
    return (long) part.offset() * kindOfAny(part.whole()).bytes;
  }
}
