package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.cuda.AllToOne.Target;
import dev.ucc.cuda.Cuda;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SumToOneTest extends AllToOneRig {
  static List<DataType> types() {
    return List.of(
        DataType.INT8,
        DataType.UINT8,
        DataType.INT16,
        DataType.UINT16,
        DataType.INT32,
        DataType.UINT32,
        DataType.INT64,
        DataType.UINT64,
        DataType.FLOAT16,
        DataType.BFLOAT16,
        DataType.FLOAT32,
        DataType.FLOAT64,
        DataType.FLOAT32_COMPLEX,
        DataType.FLOAT64_COMPLEX);
  }

  /** Random bits include overflows, ties in rounding, subnormals, infinities and NaN. */
  @ParameterizedTest
  @MethodSource("types")
  void eachTypeIsAddedAsALoopWould(DataType type) {
    int count = 3001;
    Random random = new Random(1);
    List<MemorySegment> values = new ArrayList<>();
    List<Buffer> inputs = new ArrayList<>();
    for (int device : new int[] {2, 0, 1, 3, 1}) {
      values.add(
          MemorySegment.ofArray(random.longs(2L * count).toArray())
              .asSlice(0, (long) count * type.byteSize()));
      inputs.add(gpu(device).buffer(type, count));
      gpu(device).write(inputs.getLast().address(), values.getLast());
    }
    Buffer output = gpu(0).buffer(type, count);
    gatherer.sumToOne(inputs, output, target(0));
    gpu(0).finish(stream(0));
    MemorySegment sums = gpu(0).read(output.address(), output.byteSize());
    boolean complex = type.toString().contains("complex");
    int size = type.byteSize() / (complex ? 2 : 1);
    for (long at = 0; at < sums.byteSize(); at += size) {
      long offset = at;
      long[] terms = values.stream().mapToLong(each -> bits(each, offset, size)).toArray();
      long actual = bits(sums, at, size);
      if (type.toString().contains("float")) {
        assertEquals(realSum(type, size, terms), real(type, size, actual), "at byte " + at);
      } else {
        assertEquals(
            LongStream.of(terms).sum() << (64 - 8 * size),
            actual << (64 - 8 * size),
            "at byte " + at);
      }
    }
  }

  private static long bits(MemorySegment memory, long offset, int size) {
    long[] word = new long[1];
    MemorySegment.copy(memory, offset, MemorySegment.ofArray(word), 0, size);
    return word[0];
  }

  private static double real(DataType type, int size, long bits) {
    if (size == 2) {
      return type.equals(DataType.FLOAT16)
          ? Float.float16ToFloat((short) bits)
          : Float.intBitsToFloat((int) bits << 16);
    }
    return size == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  private static double realSum(DataType type, int size, long[] terms) {
    double sum = real(type, size, terms[0]);
    for (int i = 1; i < terms.length; i++) {
      double next = real(type, size, terms[i]);
      sum = size == 8 ? sum + next : (float) sum + (float) next;
    }
    if (type.equals(DataType.BFLOAT16) && Double.isFinite(sum)) {
      double step = Math.ulp((float) sum) * 65536.0;
      return (float) (Math.rint(sum / step) * step);
    }
    return type.equals(DataType.FLOAT16)
        ? Float.float16ToFloat(Float.floatToFloat16((float) sum))
        : sum;
  }

  @Test
  void theOutputMayBeAnInputAndOtherInputsStayUnchanged() {
    Buffer room = counting(0, 1, 4);
    Buffer local = room.slice(1, 2);
    Buffer remote = counting(1, 10, 2);
    gatherer.sumToOne(List.of(remote, local, remote), local, target(0));
    assertArrayEquals(new int[] {1, 22, 25, 4}, result(0, room));
    assertArrayEquals(new int[] {10, 11}, result(1, remote));
  }

  @Test
  void moreThanTheScratchHoldsGoesInPieces() {
    int count = (1 << 20) + 77;
    List<Buffer> sources = IntStream.range(0, 4).mapToObj(i -> counting(i, 0, count)).toList();
    Buffer output = blank(0, count);
    gatherer.sumToOne(
        IntStream.range(0, 17).mapToObj(i -> sources.get(i % 4)).toList(), output, target(0));
    assertArrayEquals(IntStream.range(0, count).map(i -> 17 * i).toArray(), result(0, output));
  }

  /** The first sum has copied one input and waits for the other, when the second is made. */
  @Test
  void sumsOnTwoStreamsShareTheScratchInTurn() {
    needDevices(2);
    List<Buffer> inputs = List.of(gpu(0).of(1), gpu(1).of(2));
    List<Buffer> others = List.of(gpu(0).of(10), gpu(0).of(20));
    Buffer output = blank(0, 2);
    gatherer.sumToOne(inputs, output.slice(0, 1), target(0));
    CUstream second = gpu(0).stream();
    try (var _ = gpu(1).hold(stream(1))) {
      gatherer.sumToOne(inputs, output.slice(0, 1), target(0));
      assertEquals(2, gpu(0).ints(output).length);
      gatherer.sumToOne(
          others, output.slice(1, 1), Target.device(0).withStream(0, Cuda.stream(second)));
      assertEquals(UNWRITTEN, gpu(0).ints(output)[1]);
    }
    gpu(0).finish(second);
    assertArrayEquals(new int[] {3, 30}, result(0, output));
  }

  @Test
  void eventsAreTwoForEachSourceAndOneForTheTargetAndWarmSumsCreateNothing() {
    List<Buffer> inputs = IntStream.range(0, 4).mapToObj(i -> counting(i, i, 2)).toList();
    Buffer output = blank(0, 2);
    Map<String, Long> live = Doubles.live();
    gatherer.sumToOne(inputs, output, target(0));
    assertEquals(live.get("events") + 2 * 3 + 1, Doubles.live().get("events"));
    long created = Doubles.created();
    long waits = hostWaits();
    for (int i = 0; i < 1000; i++) {
      gatherer.sumToOne(inputs, output, target(0));
    }
    assertEquals(created, Doubles.created());
    assertEquals(waits, hostWaits());
    gatherer.close();
    assertEquals(live, Doubles.live());
    assertArrayEquals(new int[] {6, 10}, gpu(0).ints(output));
  }

  private void assertRefused(String words, List<Buffer> inputs, Buffer output, Target target) {
    String message =
        assertThrows(
                IllegalArgumentException.class, () -> gatherer.sumToOne(inputs, output, target))
            .getMessage();
    assertTrue(message.startsWith("sumToOne: ") && message.contains(words), message);
  }

  @Test
  void badArgumentsWriteNothing() {
    Buffer room = blank(0, 4);
    Buffer output = room.slice(0, 2);
    Buffer good = counting(1, 0, 2);
    assertRefused("no input", List.of(), output, target(0));
    assertRefused("input 1 is", List.of(good, counting(1, 0, 3)), output, target(0));
    assertRefused("input 1 is", List.of(good, good.as(DataType.FLOAT32)), output, target(0));
    assertRefused("input 1 is in host", List.of(good, Buffer.of(new int[2])), output, target(0));
    assertRefused("overlaps", List.of(room.slice(1, 2)), output, target(0));
    assertRefused("cannot skip", List.of(good), output, target(0).skippingLocalInputs());
    assertRefused(
        "the type is",
        List.of(good.as(DataType.INT32_INDEX)),
        output.as(DataType.INT32_INDEX),
        target(0));
    if (Gpu.count() > 1) {
      assertRefused("but the target is", List.of(good), output, target(1));
    }
    gatherer.sumToOne(List.of(good.slice(0, 0)), output.slice(0, 0), target(0));
    assertArrayEquals(new int[] {UNWRITTEN, UNWRITTEN}, result(0, output));
  }
}
