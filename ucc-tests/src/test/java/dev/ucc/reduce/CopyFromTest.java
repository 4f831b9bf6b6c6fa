package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@link Buffer#copyFrom}, and through it the conversions of {@link Halves}. */
class CopyFromTest {
  @ParameterizedTest
  @CsvSource({"float16, float32", "float16, float64", "bfloat16, float32", "bfloat16, float64"})
  void convertsEveryHalfAndTheValuesRoundEveryTie(String halfName, String wideName) {
    DataType half = type(halfName);
    DataType wide = type(wideName);
    byte[] halves = new byte[2 << 16];
    for (int bits = 0; bits < 1 << 16; bits++) {
      Elements.view(halves, 2 * bits).putShort((short) bits);
    }
    Buffer widened = allocate(wide, 1 << 16);
    widened.copyFrom(Buffer.of(halves).as(half));
    ByteBuffer actual = Elements.view(widened.segment().toArray(JAVA_BYTE), 0);
    ByteBuffer expected = Elements.view(halves, 0);
    byte[] ties = new byte[(3 << 16) * wide.byteSize()];
    ByteBuffer out = Elements.view(ties, 0);
    double previous = 0;
    while (expected.hasRemaining()) {
      double value = Elements.getReal(halfName, expected);
      assertEquals(value, Elements.getReal(wideName, actual));
      double tie = (previous + value) / 2;
      double step = wide.byteSize() == 4 ? Math.ulp((float) tie) : Math.ulp(tie);
      for (int side = -1; side <= 1; side++) {
        Elements.putReal(wideName, out, tie + side * step);
      }
      previous = value;
    }
    checkRounding(ties, wide, half);
    for (int count : new int[] {0, 1, 5000}) {
      checkRounding(RandomElements.of(wide, count, new SplittableRandom(count)), wide, half);
    }
  }

  @Test
  void overflowGivesInfinityAndUnderflowKeepsTheSign() {
    short[] bits = new short[5];
    Buffer.of(bits)
        .as(DataType.FLOAT16)
        .copyFrom(Buffer.of(new double[] {65519.999999, 65520, -1e300, -1e-300, Double.NaN}));
    assertArrayEquals(new short[] {0x7bff, 0x7c00, (short) 0xfc00, (short) 0x8000, 0x7e00}, bits);
  }

  @Test
  void copiesTheSameTypeEvenOverItself() {
    int[] values = {1, 2, 3, 4};
    Buffer.of(values).slice(1, 3).copyFrom(Buffer.of(values).slice(0, 3));
    assertArrayEquals(new int[] {1, 1, 2, 3}, values);
  }

  @Test
  void refusesByName() {
    Buffer floats = Buffer.of(new float[4]);
    String types = "only float32 and float64 convert, to and from float16 and bfloat16";
    assertRefused(floats, Buffer.of(new float[3]), "float32[3] to float32[4]: the counts differ");
    assertRefused(floats, Buffer.of(new int[4]), "int32[4] to float32[4]: " + types);
    assertRefused(floats, Buffer.of(new double[4]), "float64[4] to float32[4]: " + types);
    assertRefused(
        allocate(DataType.FLOAT16, 1),
        allocate(DataType.BFLOAT16, 1),
        "bfloat16[1] to float16[1]: " + types);
    assertRefused(
        Buffer.of(floats.segment().asReadOnly(), DataType.FLOAT32),
        floats,
        "float32[4] to float32[4]: the destination is read-only");
    assertRefused(
        floats,
        floats.as(DataType.FLOAT16).slice(0, 4),
        "float16[4] to float32[4]: they overlap, and a conversion needs separate memory");
  }

  private static void checkRounding(byte[] values, DataType wide, DataType half) {
    Buffer source = Buffer.of(values).as(wide);
    byte[] expected = new byte[2 * (int) source.count()];
    ByteBuffer in = Elements.view(values, 0);
    for (ByteBuffer out = Elements.view(expected, 0); out.hasRemaining(); ) {
      Elements.putReal(half.name(), out, Elements.getReal(wide.name(), in));
    }
    Buffer rounded = allocate(half, source.count());
    rounded.copyFrom(source);
    assertArrayEquals(expected, rounded.segment().toArray(JAVA_BYTE));
  }

  private static void assertRefused(Buffer to, Buffer from, String message) {
    assertEquals(
        "copyFrom: cannot copy " + message,
        assertThrows(IllegalArgumentException.class, () -> to.copyFrom(from)).getMessage());
  }

  private static Buffer allocate(DataType type, long count) {
    MemorySegment unaligned = Arena.ofAuto().allocate(count * type.byteSize() + 1, 8).asSlice(1);
    return Buffer.of(unaligned, type);
  }

  private static DataType type(String name) {
    return DataType.builtIn().stream()
        .filter(type -> type.name().equals(name))
        .findAny()
        .orElseThrow();
  }
}
