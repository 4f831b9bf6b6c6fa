package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;

/** A primitive type that has generated {@link Kernels}. Naming one loads none of them. */
enum KernelType {
  BYTE,
  SHORT,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  BFLOAT16;

  /** Returns the class of the heap segments that its kernels take. */
  Class<? extends MemorySegment> array() {
    return switch (this) {
      case BYTE -> Segments.BYTES;
      case SHORT, BFLOAT16 -> Segments.SHORTS;
      case INT -> Segments.INTS;
      case LONG -> Segments.LONGS;
      case FLOAT -> Segments.FLOATS;
      case DOUBLE -> Segments.DOUBLES;
    };
  }

  Class<?> vectorKernels() {
    return switch (this) {
      case BYTE -> ByteVectorKernels.class;
      case SHORT -> ShortVectorKernels.class;
      case INT -> IntVectorKernels.class;
      case LONG -> LongVectorKernels.class;
      case FLOAT -> FloatVectorKernels.class;
      case DOUBLE -> DoubleVectorKernels.class;
      case BFLOAT16 -> Bfloat16VectorKernels.class;
    };
  }
}
