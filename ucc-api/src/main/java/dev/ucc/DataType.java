package dev.ucc;

import static dev.ucc.Nulls.given;

import dev.ucc.digest.Digests;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a buffer's elements. All are stored in the machine's byte order.
 *
 * <p>A complex number is its real part, then its imaginary part. A value-and-index pair has C's
 * layout of {@code struct { T value; int index; }}, padding included.
 */
public final class DataType {
  /** Decides which built-in operators make sense for a type. */
  enum Family {
    INTEGER,
    REAL,
    COMPLEX,
    PAIR,
    USER
  }

  /** Java's {@code byte}. */
  public static final DataType INT8 = new DataType(0, "int8", 1, Family.INTEGER);

  /** An unsigned 8-bit integer. */
  public static final DataType UINT8 = new DataType(1, "uint8", 1, Family.INTEGER);

  /** Java's {@code short}. */
  public static final DataType INT16 = new DataType(2, "int16", 2, Family.INTEGER);

  /** Java's {@code char}. */
  public static final DataType UINT16 = new DataType(3, "uint16", 2, Family.INTEGER);

  /** Java's {@code int}. */
  public static final DataType INT32 = new DataType(4, "int32", 4, Family.INTEGER);

  /** An unsigned 32-bit integer. */
  public static final DataType UINT32 = new DataType(5, "uint32", 4, Family.INTEGER);

  /** Java's {@code long}. */
  public static final DataType INT64 = new DataType(6, "int64", 8, Family.INTEGER);

  /** An unsigned 64-bit integer. */
  public static final DataType UINT64 = new DataType(7, "uint64", 8, Family.INTEGER);

  /** IEEE 754 binary16. Reductions accumulate it in float32 and round once. */
  public static final DataType FLOAT16 = new DataType(8, "float16", 2, Family.REAL);

  /** The upper half of a float32. Reductions accumulate it in float32 and round once. */
  public static final DataType BFLOAT16 = new DataType(9, "bfloat16", 2, Family.REAL);

  /** Java's {@code float}. */
  public static final DataType FLOAT32 = new DataType(10, "float32", 4, Family.REAL);

  /** Java's {@code double}. */
  public static final DataType FLOAT64 = new DataType(11, "float64", 8, Family.REAL);

  /** Two float32 values. */
  public static final DataType FLOAT32_COMPLEX =
      new DataType(12, "float32_complex", 8, Family.COMPLEX);

  /** Two float64 values. */
  public static final DataType FLOAT64_COMPLEX =
      new DataType(13, "float64_complex", 16, Family.COMPLEX);

  /** An int16 value at byte 0 and an int32 index at byte 4. */
  public static final DataType INT16_INDEX = new DataType(14, "int16_index", 8, Family.PAIR);

  /** An int32 value at byte 0 and an int32 index at byte 4. */
  public static final DataType INT32_INDEX = new DataType(15, "int32_index", 8, Family.PAIR);

  /** An int64 value at byte 0 and an int32 index at byte 8, in 16 bytes. */
  public static final DataType INT64_INDEX = new DataType(16, "int64_index", 16, Family.PAIR);

  /** A float32 value at byte 0 and an int32 index at byte 4. */
  public static final DataType FLOAT32_INDEX = new DataType(17, "float32_index", 8, Family.PAIR);

  /** A float64 value at byte 0 and an int32 index at byte 8, in 16 bytes. */
  public static final DataType FLOAT64_INDEX = new DataType(18, "float64_index", 16, Family.PAIR);

  // A type's place in this list identifies it to other ranks, so the list only grows at its end.
  private static final List<DataType> BUILT_IN =
      List.of(
          INT8,
          UINT8,
          INT16,
          UINT16,
          INT32,
          UINT32,
          INT64,
          UINT64,
          FLOAT16,
          BFLOAT16,
          FLOAT32,
          FLOAT64,
          FLOAT32_COMPLEX,
          FLOAT64_COMPLEX,
          INT16_INDEX,
          INT32_INDEX,
          INT64_INDEX,
          FLOAT32_INDEX,
          FLOAT64_INDEX);

  private final int ordinal;
  private final String name;
  private final int byteSize;
  private final Family family;
  private final int hash;

  private DataType(int ordinal, String name, int byteSize, Family family) {
    this.ordinal = ordinal;
    // Ranks compare the types of messages and lists by this.
    this.hash = ordinal >= 0 ? ordinal : (int) (Digests.mix(byteSize, name) >>> 32);
    this.name = name;
    this.byteSize = byteSize;
    this.family = family;
  }

  /**
   * Returns a user's own fixed-size type. Every collective moves it, and a {@linkplain ReduceOp#of
   * user's operator} reduces it. Types with the same name and size are equal, on every rank.
   */
  public static DataType of(String name, int byteSize) {
    if (given(name, "DataType.of: the name").isBlank()) {
      throw new IllegalArgumentException("DataType.of: the name is blank");
    }
    if (byteSize < 1) {
      throw new IllegalArgumentException(
          "DataType.of: " + name + " has " + byteSize + " bytes; an element needs at least 1");
    }
    return new DataType(-1, name, byteSize, Family.USER);
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static List<DataType> builtIn() {
    return BUILT_IN;
  }

  /** Returns its place in {@link #builtIn}, or -1 for a user's. Later releases keep it. */
  public int ordinal() {
    return ordinal;
  }

  /** Returns the name in lower case, such as {@code float32}, or as the user gave it. */
  public String name() {
    return name;
  }

  /** Returns the bytes that one element takes. */
  public int byteSize() {
    return byteSize;
  }

  Family family() {
    return family;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof DataType type
            && family == type.family
            && byteSize == type.byteSize
            && name.equals(type.name));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return name;
  }
}
