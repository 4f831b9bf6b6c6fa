package dev.ucc.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.reduce.Memory.Range;
import dev.ucc.spi.Reducer;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserReducerTest {
  private final Reducers reducers = new Reducers();

  @ParameterizedTest
  @CsvSource({"1, 0", "3, 1", "12, 2000", "8192, 2", "10000, 3"})
  void getsWholeElementsInOrderWhereverTheResultGoes(int elementBytes, int count) {
    DataType type = DataType.of("blob", elementBytes);
    ReduceOp difference =
        ReduceOp.of(
            "difference",
            false,
            (left, right) -> {
              assertEquals(type, left.type());
              assertEquals(left.count(), right.count());
              assertTrue(left.segment().isReadOnly());
              MemorySegment out = right.segment();
              for (long i = 0; i < out.byteSize(); i++) {
                out.set(
                    JAVA_BYTE,
                    i,
                    (byte) (left.segment().get(JAVA_BYTE, i) - out.get(JAVA_BYTE, i)));
              }
            });
    byte[] x = new byte[elementBytes * count];
    byte[] y = new byte[x.length];
    new SplittableRandom(1).nextBytes(x);
    new SplittableRandom(2).nextBytes(y);
    byte[] expected = new byte[x.length];
    for (int i = 0; i < x.length; i++) {
      expected[i] = (byte) (x[i] - y[i]);
    }
    for (int target = 0; target < 3; target++) {
      List<Range> ranges =
          Stream.of(x, y, new byte[x.length])
              .map(bytes -> Range.of(MemorySegment.ofArray(new float[Memory.BYTES]), 3, bytes))
              .toList();
      Range out = ranges.get(target);
      long at = out.offset();
      reducers
          .get(type, difference)
          .combine(
              ranges.get(0).segment(), at, ranges.get(1).segment(), at, out.segment(), at, count);
      assertArrayEquals(expected, out.read());
      assertArrayEquals(target == 0 ? expected : x, ranges.get(0).read());
      assertArrayEquals(target == 1 ? expected : y, ranges.get(1).read());
    }
  }

  @Test
  void seesAlignedMemoryAndIsNotTakenForTheBuiltInOfItsName() {
    ReduceOp first =
        ReduceOp.of(
            "sum",
            false,
            (left, right) -> right.segment().set(JAVA_LONG, 0, left.segment().get(JAVA_LONG, 0)));
    reducers.get(DataType.INT64, ReduceOp.SUM);
    byte[] bytes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 9, 9, 9, 9, 9};
    MemorySegment both = MemorySegment.ofArray(bytes);
    reducers.get(DataType.INT64, first).combine(both, 1, both, 9, both, 9, 1);
    assertArrayEquals(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 8}, bytes);
  }

  @Test
  void exceptionReachesTheCaller() {
    RuntimeException thrown = new ArithmeticException();
    ReduceOp broken =
        ReduceOp.of(
            "broken",
            true,
            (_, _) -> {
              throw thrown;
            });
    Reducer reducer = reducers.get(DataType.FLOAT16, broken);
    MemorySegment data = MemorySegment.ofArray(new short[1]);
    assertSame(
        thrown,
        assertThrows(
            ArithmeticException.class, () -> reducer.combine(data, 0, data, 0, data, 0, 1)));
  }
}
