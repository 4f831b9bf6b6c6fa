package dev.ucc.reduce;

import jdk.incubator.vector.VectorShape;

/** The vectors that kernels use. Touch this class only where the Vector API is present. */
final class Vectors {
  /** The processor's widest shape that divides {@link Kernels#VECTOR_BYTES}. */
  static final VectorShape SHAPE = shape(VectorShape.preferredShape().vectorBitSize());

  static final int BYTES = SHAPE.vectorBitSize() / Byte.SIZE;

  private Vectors() {}

  /** Returns false without vector registers, where the JDK would emulate them slowly. */
  static boolean inHardware() {
    return BYTES >= 16;
  }

  private static VectorShape shape(int preferredBits) {
    int bits = Math.min(Integer.highestOneBit(preferredBits), Kernels.VECTOR_BYTES * Byte.SIZE);
    return VectorShape.forBitSize(bits);
  }
}
