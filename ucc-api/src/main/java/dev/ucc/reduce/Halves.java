package dev.ucc.reduce;

/** The conversions of bfloat16 that {@link Float} has only for float16. */
public final class Halves {
  private Halves() {}

  /** Returns the same value, which is exact. */
  public static float bfloat16ToFloat(short bits) {
    return Float.intBitsToFloat(bits << 16);
  }

  /** Rounds to nearest, ties to even. Any NaN gives the canonical one. */
  public static short floatToBfloat16(float value) {
    int bits = Float.floatToIntBits(value);
    return (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
  }
}
