package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The kernels of the narrow types on all 65,536 patterns of 16 bits, against {@link Reference}. */
@Tag("long")
class EveryValueTest {
  private static final int COUNT = 1 << 16;

  static Stream<DataType> halves() {
    return Stream.of(DataType.FLOAT16, DataType.BFLOAT16);
  }

  static Stream<DataType> bytes() {
    return Stream.of(DataType.INT8, DataType.UINT8);
  }

  @ParameterizedTest
  @MethodSource("halves")
  void widensEveryHalf(DataType type) {
    byte[] halves = patterns(2, i -> i);
    for (Reducer reducer : variants(type, ReduceOp.SUM)) {
      MemorySegment out = Arena.ofAuto().allocate(4L * COUNT);
      reducer.widen(offHeap(halves), 0, out, 0, COUNT);
      byte[] floats = out.toArray(JAVA_BYTE);
      for (int i = 0; i < COUNT; i++) {
        assertEquals(
            Elements.getReal(type.name(), Elements.view(halves, 2 * i)),
            Elements.view(floats, 4 * i).getFloat());
      }
    }
  }

  /** Takes each half, the tie above it, and the floats next to both. */
  @ParameterizedTest
  @MethodSource("halves")
  void roundsAtEveryEdge(DataType type) {
    byte[] halves = patterns(2, i -> i);
    byte[] floats = new byte[6 * 4 * COUNT];
    ByteBuffer next = Elements.view(floats, 0);
    for (int i = 0; i < COUNT; i++) {
      float value = (float) Elements.getReal(type.name(), Elements.view(halves, 2 * i));
      int bits = Float.isNaN(value) ? (i << 16) | 0x7f800000 : Float.floatToRawIntBits(value);
      int tie = bits + 0x8000;
      if (type.equals(DataType.FLOAT16) && Float.isFinite(value)) {
        float halfStep = Math.max(0x1p-25f, Math.ulp(value) * 0x1p12f);
        tie = Float.floatToRawIntBits(value + Math.copySign(halfStep, value));
      }
      next.putInt(bits - 1).putInt(bits).putInt(bits + 1);
      next.putInt(tie - 1).putInt(tie).putInt(tie + 1);
    }
    int count = floats.length / 4;
    byte[] expected = new byte[2 * count];
    for (int i = 0; i < count; i++) {
      Elements.putReal(
          type.name(), Elements.view(expected, 2 * i), Elements.view(floats, 4 * i).getFloat());
    }
    for (Reducer reducer : variants(type, ReduceOp.SUM)) {
      MemorySegment out = Arena.ofAuto().allocate(expected.length);
      reducer.finish(offHeap(floats), 0, out, 0, count, 1);
      assertArrayEquals(expected, out.toArray(JAVA_BYTE));
    }
  }

  /** The sum of neighbours is a tie; a scrambled partner gives the other cases. */
  @ParameterizedTest
  @MethodSource("halves")
  void sumsEveryHalf(DataType type) {
    byte[] all = patterns(2, i -> i);
    byte[] neighbours = patterns(2, i -> i + 1);
    byte[] scrambled = patterns(2, i -> i * 40503);
    for (ReduceOp op : List.of(ReduceOp.SUM, ReduceOp.AVG)) {
      check(type, op, List.of(all, neighbours));
      check(type, op, List.of(all, scrambled));
      check(type, op, List.of(all, neighbours, patterns(2, i -> i ^ 0x8000)));
    }
  }

  @ParameterizedTest
  @MethodSource("bytes")
  void comparesEveryPairOfBytes(DataType type) {
    for (ReduceOp op : List.of(ReduceOp.MIN, ReduceOp.MAX, ReduceOp.LXOR)) {
      check(type, op, List.of(patterns(1, i -> i), patterns(1, i -> i >> 8)));
    }
  }

  private static void check(DataType type, ReduceOp op, List<byte[]> inputs) {
    byte[] expected = Elements.reduce(type, op, inputs);
    MemorySegment[] operands =
        inputs.stream().map(EveryValueTest::offHeap).toArray(MemorySegment[]::new);
    int ranks = operands.length;
    for (Reducer reducer : variants(type, op)) {
      MemorySegment out = Arena.ofAuto().allocate(expected.length);
      reducer.reduce(
          operands, new long[ranks], ranks, out, 0, COUNT, Arena.ofAuto().allocate(32 << 10));
      assertArrayEquals(expected, out.toArray(JAVA_BYTE), op + " of " + ranks);
    }
  }

  /** Returns a reducer on the array loops and one on the vector kernels. */
  private static List<Reducer> variants(DataType type, ReduceOp op) {
    return BuiltInReducerTest.variants(type, op).subList(1, 3);
  }

  private static byte[] patterns(int width, IntUnaryOperator pattern) {
    byte[] bytes = new byte[width * COUNT];
    for (int i = 0; i < COUNT; i++) {
      Elements.putInteger(Elements.view(bytes, width * i), width, pattern.applyAsInt(i));
    }
    return bytes;
  }

  private static MemorySegment offHeap(byte[] bytes) {
    return Arena.ofAuto().allocateFrom(JAVA_BYTE, bytes);
  }
}
