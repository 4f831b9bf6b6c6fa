package dev.ucc.kit.cases;

import dev.ucc.DataType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;

/** Reads and writes the numbers that the built-in types are made of. */
public enum Scalar {
  INT8(1),
  UINT8(1),
  INT16(2),
  UINT16(2),
  INT32(4),
  UINT32(4),
  INT64(8),
  UINT64(8),
  FLOAT16(2),
  BFLOAT16(2),
  FLOAT32(4),
  FLOAT64(8);

  public final int bytes;

  Scalar(int bytes) {
    this.bytes = bytes;
  }

  /** Returns the type itself, a complex number's part, or a pair's value. */
  static Scalar of(DataType type) {
    return valueOf(type.name().replaceFirst("_.*", "").toUpperCase(Locale.ROOT));
  }

  static boolean isComplex(DataType type) {
    return type.name().endsWith("_complex");
  }

  static ByteBuffer element(DataType type) {
    return ByteBuffer.allocate(type.byteSize()).order(ByteOrder.nativeOrder());
  }

  boolean isReal() {
    return compareTo(FLOAT16) >= 0;
  }

  /** Returns where a pair's index is. */
  int indexOffset() {
    return Math.max(bytes, Integer.BYTES);
  }

  BigInteger integer(ByteBuffer in) {
    long bits =
        switch (bytes) {
          case 1 -> in.get(0);
          case 2 -> in.getShort(0);
          case 4 -> in.getInt(0);
          default -> in.getLong(0);
        };
    BigInteger value = BigInteger.valueOf(bits);
    return name().startsWith("U") ? value.mod(BigInteger.ONE.shiftLeft(8 * bytes)) : value;
  }

  /** Writes as many of the low bits as fit. */
  public ByteBuffer putBits(ByteBuffer out, int at, long bits) {
    return switch (bytes) {
      case 1 -> out.put(at, (byte) bits);
      case 2 -> out.putShort(at, (short) bits);
      case 4 -> out.putInt(at, (int) bits);
      default -> out.putLong(at, bits);
    };
  }

  public double real(ByteBuffer in, int at) {
    return switch (this) {
      case FLOAT16 -> Float.float16ToFloat(in.getShort(at));
      case BFLOAT16 -> Float.intBitsToFloat(in.getShort(at) << 16);
      case FLOAT32 -> in.getFloat(at);
      default -> in.getDouble(at);
    };
  }

  /** Writes the nearest value, or the canonical NaN. */
  public ByteBuffer put(ByteBuffer out, int at, double value) {
    long bits =
        switch (this) {
          case FLOAT16 ->
              Double.isNaN(value) ? 0x7e00 : Float.floatToFloat16(round(value, 10, -14));
          case BFLOAT16 -> Float.floatToIntBits(round(value, 7, -126)) >> 16;
          case FLOAT32 -> Float.floatToIntBits((float) value);
          case FLOAT64 -> Double.doubleToLongBits(value);
          default -> (long) value;
        };
    return putBits(out, at, bits);
  }

  /** Rounds to the precision in which the type accumulates: float32, but for float64. */
  double accumulated(double value) {
    return this == FLOAT64 ? value : (float) value;
  }

  private static float round(double value, int fractionBits, int minExponent) {
    double ulp = Math.scalb(1.0, Math.max(Math.getExponent(value), minExponent) - fractionBits);
    return (float) (Math.rint(value / ulp) * ulp);
  }
}
