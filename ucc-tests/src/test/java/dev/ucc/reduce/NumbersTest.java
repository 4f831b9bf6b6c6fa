package dev.ucc.reduce;

import static dev.ucc.DataType.BFLOAT16;
import static dev.ucc.DataType.FLOAT16;
import static dev.ucc.DataType.FLOAT32;
import static dev.ucc.DataType.FLOAT64;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.spi.Reducer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What users are promised about results, with the expected values written out. */
class NumbersTest {
  private final Reducers reducers = new Reducers(true, 0, () -> 0);

  @Test
  void averageOfLargeHalvesDoesNotOverflow() {
    Buffer rank = reals(FLOAT16, 60000);
    assertSameBits(rank, reduce(ReduceOp.AVG, rank, rank, rank, rank, rank));
  }

  @Test
  void halvesAreRoundedOnce() {
    for (DataType type : List.of(FLOAT16, BFLOAT16)) {
      double large = type.equals(FLOAT16) ? 2048 : 256;
      Buffer one = reals(type, 1);
      assertSameBits(reals(type, large + 2), reduce(ReduceOp.SUM, reals(type, large), one, one));
    }
  }

  @Test
  void nanWinsWhereverItSits() {
    int count = 83;
    for (DataType type : List.of(FLOAT16, BFLOAT16, FLOAT32, FLOAT64)) {
      for (int at = 0; at < count; at++) {
        double[] values = new double[count];
        Buffer zeros = reals(type, values);
        values[at] = Double.NaN;
        Buffer expected = reals(type, values);
        Buffer odd = reals(type, values);
        odd.slice(at, 1).segment().fill((byte) -1);
        for (ReduceOp op : List.of(ReduceOp.MIN, ReduceOp.MAX)) {
          Buffer[] ranks = {zeros, zeros, zeros};
          ranks[at % 3] = odd;
          assertSameBits(expected, reduce(op, ranks));
        }
      }
    }
  }

  @Test
  void arrayLoopsFindALoneNan() {
    Reducer sum = new Reducers(false, Long.MAX_VALUE, () -> 0).get(FLOAT32, ReduceOp.SUM);
    int count = 200;
    for (int at = 0; at < count; at++) {
      int[] bits = new int[count];
      bits[at] = -1;
      MemorySegment values = MemorySegment.ofArray(bits);
      sum.combine(values, 0, values, 0, values, 0, count);
      assertEquals(0x7fc00000, bits[at], "at " + at);
    }
  }

  @Test
  void negativeZeroIsBelowZero() {
    Buffer a = reals(FLOAT32, 0.0, -0.0);
    Buffer b = reals(FLOAT32, -0.0, 0.0);
    assertSameBits(reals(FLOAT32, -0.0, -0.0), reduce(ReduceOp.MIN, a, b));
    assertSameBits(reals(FLOAT32, 0.0, 0.0), reduce(ReduceOp.MAX, a, b));
  }

  @Test
  void integerAverageDoesNotOverflowAndRoundsTowardsZero() {
    Buffer a = Buffer.of(new long[] {Long.MAX_VALUE, Long.MIN_VALUE, -3});
    Buffer b = Buffer.of(new long[] {Long.MAX_VALUE, Long.MIN_VALUE, 0});
    assertSameBits(
        Buffer.of(new long[] {Long.MAX_VALUE, Long.MIN_VALUE, -1}), reduce(ReduceOp.AVG, a, b));
  }

  @Test
  void complexNumbersMultiplyAsSuch() {
    Buffer a = Buffer.of(new double[] {1, 2}).as(DataType.FLOAT64_COMPLEX);
    Buffer b = Buffer.of(new double[] {3, 4}).as(DataType.FLOAT64_COMPLEX);
    assertSameBits(Buffer.of(new double[] {-5, 10}), reduce(ReduceOp.PROD, a, b));
    assertSameBits(Buffer.of(new double[] {2, 3}), reduce(ReduceOp.AVG, a, b));
  }

  @Test
  void pairsKeepTheBestValueAndTheLowerIndexOfATie() {
    int one = Float.floatToIntBits(1);
    int two = Float.floatToIntBits(2);
    int nan = Float.floatToIntBits(Float.NaN);
    Buffer a = Buffer.of(new int[] {one, 7, one, 7, one, 7}).as(DataType.FLOAT32_INDEX);
    Buffer b = Buffer.of(new int[] {two, 9, one, 3, nan, 9}).as(DataType.FLOAT32_INDEX);
    assertSameBits(Buffer.of(new int[] {one, 7, one, 3, nan, 9}), reduce(ReduceOp.MINLOC, a, b));
    assertSameBits(Buffer.of(new int[] {two, 9, one, 3, nan, 9}), reduce(ReduceOp.MAXLOC, a, b));
  }

  @Test
  void senselessPairIsRefusedByName() {
    assertEquals(
        "band does not apply to float32; it takes [int8, uint8, int16, uint16, int32, uint32, int64, uint64]",
        assertThrows(IllegalArgumentException.class, () -> reducers.get(FLOAT32, ReduceOp.BAND))
            .getMessage());
    DataType impostor = DataType.of("float32", 4);
    assertThrows(IllegalArgumentException.class, () -> reducers.get(impostor, ReduceOp.SUM));
  }

  private Buffer reduce(ReduceOp op, Buffer... ranks) {
    Reducer reducer = reducers.get(ranks[0].type(), op);
    int count = (int) ranks[0].count();
    MemorySegment sum = Arena.ofAuto().allocate((long) count * reducer.accumulatorBytes());
    MemorySegment next = Arena.ofAuto().allocate(sum.byteSize());
    reducer.widen(ranks[0].segment(), 0, sum, 0, count);
    for (Buffer rank : Arrays.asList(ranks).subList(1, ranks.length)) {
      reducer.widen(rank.segment(), 0, next, 0, count);
      reducer.combine(sum, 0, next, 0, sum, 0, count);
    }
    MemorySegment out = Arena.ofAuto().allocate(ranks[0].segment().byteSize());
    reducer.finish(sum, 0, out, 0, count, ranks.length);
    return Buffer.of(out, ranks[0].type());
  }

  private static Buffer reals(DataType type, double... values) {
    byte[] bytes = new byte[values.length * type.byteSize()];
    IntStream.range(0, values.length)
        .forEach(
            i ->
                Elements.putReal(
                    type.name(), Elements.view(bytes, i * type.byteSize()), values[i]));
    return Buffer.of(bytes).as(type);
  }

  private static void assertSameBits(Buffer expected, Buffer actual) {
    assertArrayEquals(
        expected.segment().toArray(JAVA_BYTE),
        actual.segment().toArray(JAVA_BYTE),
        actual.toString());
  }
}
