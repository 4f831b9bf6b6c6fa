package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.cuda.AllToOne.Target;
import dev.ucc.cuda.Cuda;
import dev.ucc.cuda.DeviceMatrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What all-to-one copies, and what it refuses. */
class AllToOneTest extends AllToOneRig {
  private static final int X = UNWRITTEN;
  private static final Buffer NOTHING = Buffer.ofDevice(MemoryType.CUDA, 0, DataType.INT32, 0);

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void everyInputReachesItsOutput(int device) {
    List<Buffer> inputs = new ArrayList<>();
    List<Buffer> outputs = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      inputs.add(counting(i, 1000 * i, 1 + 100 * i));
      outputs.add(blank(device, 1 + 100 * i));
    }
    gatherer.allToOne(inputs, outputs, target(device));
    for (int i = 0; i < 8; i++) {
      assertArrayEquals(
          IntStream.rangeClosed(1000 * i, 1100 * i).toArray(), result(device, outputs.get(i)));
    }
  }

  @Test
  void withNoStreamsNamedTheDefaultOnesServe() {
    Buffer output = blank(0, 4);
    gatherer.allToOne(
        List.of(counting(1, 10, 2), counting(2, 20, 2)),
        List.of(output.slice(0, 2), output.slice(2, 2)),
        Target.device(0));
    gpu(0).finish(new CUstream());
    assertArrayEquals(new int[] {10, 11, 20, 21}, gpu(0).ints(output));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void stridesMayDifferAndGapsAreLeftAlone(int source) {
    Buffer input = counting(source, 0, 12);
    Buffer wide = blank(0, 8);
    Buffer dense = blank(0, 6);
    Buffer spread = blank(0, 7);
    gatherer.allToOne2d(
        List.of(
            DeviceMatrix.of(input, 3, 2, 5),
            DeviceMatrix.of(input, 3, 4).sliceColumns(1, 2),
            DeviceMatrix.of(input, 2, 3)),
        List.of(
            DeviceMatrix.of(wide, 3, 2, 3),
            DeviceMatrix.of(dense, 3, 2),
            DeviceMatrix.of(spread, 2, 3, 4)),
        target(0));
    assertArrayEquals(new int[] {0, 1, X, 5, 6, X, 10, 11}, result(0, wide));
    assertArrayEquals(new int[] {1, 2, 5, 6, 9, 10}, result(0, dense));
    assertArrayEquals(new int[] {0, 1, 2, X, 3, 4, 5}, result(0, spread));
  }

  @Test
  void rowsTooFarApartForTheDriverGoOneByOne() {
    Doubles.set("maxPitch", Doubles.ANY, 12);
    Buffer output = blank(0, 4);
    gatherer.concatenateRows(
        List.of(DeviceMatrix.of(counting(1, 0, 6), 2, 2, 4)),
        DeviceMatrix.of(output, 2, 2),
        target(0));
    assertArrayEquals(new int[] {0, 1, 4, 5}, result(0, output));
  }

  @Test
  void memoryOfNoContextCountsAsThePrimaryOnes() {
    Doubles.set("poolMemory", Doubles.ANY, 1);
    Buffer output = blank(0, 4);
    gatherer.concatenateColumns(
        List.of(DeviceMatrix.of(counting(0, 0, 2), 2, 1), DeviceMatrix.of(counting(2, 5, 2), 2, 1)),
        DeviceMatrix.of(output, 2, 2),
        target(0));
    assertArrayEquals(new int[] {0, 5, 1, 6}, result(0, output));
  }

  @Test
  void columnsAreJoinedSideBySide() {
    Buffer output = blank(1, 14);
    gatherer.concatenateColumns(
        List.of(
            DeviceMatrix.of(counting(0, 10, 4), 2, 2),
            DeviceMatrix.of(NOTHING, 2, 0),
            DeviceMatrix.of(counting(1, 20, 2), 2, 1),
            DeviceMatrix.of(NOTHING, 0, 0),
            DeviceMatrix.of(counting(3, 30, 8), 2, 3, 5)),
        DeviceMatrix.of(output, 2, 6, 7),
        target(1));
    assertArrayEquals(
        new int[] {10, 11, 20, 30, 31, 32, X, 12, 13, 21, 35, 36, 37, X}, result(1, output));
  }

  @Test
  void rowsAreJoinedOneBelowTheOther() {
    Buffer output = blank(2, 11);
    gatherer.concatenateRows(
        List.of(
            DeviceMatrix.of(counting(3, 10, 5), 2, 2, 3),
            DeviceMatrix.of(NOTHING, 0, 2),
            DeviceMatrix.of(counting(2, 20, 2), 1, 2),
            DeviceMatrix.of(counting(0, 30, 2), 1, 2)),
        DeviceMatrix.of(output, 4, 2, 3),
        target(2));
    assertArrayEquals(new int[] {10, 11, X, 13, 14, X, 20, 21, X, 30, 31}, result(2, output));
  }

  @Test
  void elementsOfOneByteNeedNoAlignment() {
    Buffer output = gpu(0).of(0, 0);
    Buffer input = gpu(1).of(0x04030201, 0x08070605).as(DataType.INT8);
    gatherer.allToOne2d(
        List.of(DeviceMatrix.of(input.slice(1, 7), 3, 1, 3)),
        List.of(DeviceMatrix.of(output.as(DataType.INT8).slice(3, 5), 3, 1, 2)),
        target(0));
    assertArrayEquals(new int[] {0x02000000, 0x08000500}, result(0, output));
  }

  @Test
  void emptyInputsAreNeverLookedAt() {
    Buffer output = blank(0, 1);
    gatherer.allToOne(List.of(), List.of(), target(0));
    gatherer.concatenateColumns(List.of(), DeviceMatrix.of(NOTHING, 5, 0), target(0));
    gatherer.allToOne(List.of(NOTHING, counting(1, 7, 1)), List.of(NOTHING, output), target(0));
    assertArrayEquals(new int[] {7}, result(0, output));
  }

  @Test
  void inputsOnTheTargetCanBeSkipped() {
    needDevices(2);
    Buffer output = blank(0, 2);
    gatherer.allToOne(
        List.of(counting(0, 5, 1), counting(1, 6, 1)),
        List.of(output.slice(0, 1), output.slice(1, 1)),
        target(0).skippingLocalInputs());
    assertArrayEquals(new int[] {X, 6}, result(0, output));
  }

  @Test
  void anInputMayBeItsOwnPartOfTheOutput() {
    DeviceMatrix output = DeviceMatrix.of(counting(0, 0, 4), 2, 2);
    gatherer.concatenateColumns(
        List.of(output.sliceColumns(0, 1), DeviceMatrix.of(counting(1, 8, 2), 2, 1)),
        output,
        target(0));
    gatherer.allToOne(List.of(output.buffer()), List.of(output.buffer()), target(0));
    assertArrayEquals(new int[] {0, 8, 2, 9}, result(0, output.buffer()));
  }

  @Test
  void badPairsAreRefusedBeforeAnythingIsCopied() {
    Buffer in = counting(1, 0, 4);
    Buffer out = blank(0, 4);
    Buffer other = blank(0, 8);
    Buffer unknown = Buffer.ofDevice(MemoryType.CUDA, 4096, DataType.INT32, 4);
    Buffer tooLong = Buffer.ofDevice(MemoryType.CUDA, in.address(), DataType.INT32, 1 << 28);
    Buffer half = other.slice(0, 4);
    assertRefused("input 1 is null", in, out, null, half);
    assertRefused("output 1 is in host memory", in, out, in, Buffer.of(new int[4]));
    assertRefused("input 1 is int32[1 x 4], but its output is int32[1 x 8]", in, out, in, other);
    assertRefused("its output is float32", in, out, in, half.as(DataType.FLOAT32));
    assertRefused("input 1 at 0x1000 is not the memory of a CUDA device", in, out, unknown, half);
    assertRefused("outputs 0 and 1 overlap", in, out, in.slice(0, 1), out.slice(3, 1));
    assertRefused("input 1 overlaps output 0", in, out, out, half);
    assertRefused("input 1 overlaps output 1", in, out, other.slice(1, 4), half);
    assertRefused(
        "its allocation ends after",
        () ->
            gatherer.allToOne2d(
                List.of(DeviceMatrix.of(tooLong.slice(0, 1 << 27), 2, 1, (1 << 27) - 1)),
                List.of(DeviceMatrix.of(out, 2, 1)),
                target(0)));
    assertRefused("1 inputs, but 0", () -> gatherer.allToOne(List.of(in), List.of(), target(0)));
    assertRefused(
        "the list of inputs is null", () -> gatherer.allToOne(null, List.of(), target(0)));
    finishAll();
    assertArrayEquals(new int[] {X, X, X, X}, result(0, out));
  }

  @Test
  void badConcatenationsAreRefused() {
    DeviceMatrix in = DeviceMatrix.of(counting(1, 0, 6), 2, 3);
    DeviceMatrix out = DeviceMatrix.of(blank(0, 12), 4, 3);
    assertRefused(
        "concatenateRows: the inputs have 2 rows in all, but the output is int32[4 x 3]",
        () -> gatherer.concatenateRows(List.of(in), out, target(0)));
    assertRefused(
        "input 0 is int32[2 x 3], but its part of the output is int32[4 x 3]",
        () -> gatherer.concatenateColumns(List.of(in), out, target(0)));
    assertRefused(
        "input 1 overlaps the output",
        () -> gatherer.concatenateRows(List.of(in, out.sliceRows(0, 2)), out, target(0)));
    assertRefused("output is null", () -> gatherer.concatenateRows(List.of(in), null, target(0)));
  }

  @Test
  void badTargetsAreRefused() {
    List<Buffer> none = List.of();
    assertRefused("numbered from 0", () -> Target.device(-1));
    assertRefused("the stream is null", () -> target(0).withStream(0, null));
    assertRefused("the target is null", () -> gatherer.allToOne(none, none, null));
    assertRefused("no device 99", () -> gatherer.allToOne(none, none, Target.device(99)));
    assertRefused(
        "no device 99",
        () -> gatherer.allToOne(none, none, target(0).withStream(99, Cuda.stream(stream(0)))));
  }

  @Test
  void outputsAndStreamsMustBeOnTheirDevices() {
    needDevices(2);
    List<Buffer> inputs = List.of(counting(1, 0, 1));
    List<Buffer> outputs = List.of(blank(0, 1));
    assertRefused(
        "the output of input 0 is on device 0, but the target is device 1",
        () -> gatherer.allToOne(inputs, outputs, target(1)));
    assertRefused(
        "the stream for device 1 belongs to another CUDA context",
        () -> gatherer.allToOne(inputs, outputs, target(0).withStream(1, Cuda.stream(stream(0)))));
  }

  @Test
  void aClosedOneRefusesCalls() {
    gatherer.close();
    assertEquals(
        "allToOne: this AllToOne is closed",
        assertThrows(
                IllegalStateException.class,
                () -> gatherer.allToOne(List.of(), List.of(), target(0)))
            .getMessage());
  }

  private void assertRefused(String words, Buffer in, Buffer out, Buffer nextIn, Buffer nextOut) {
    assertRefused(
        words,
        () -> gatherer.allToOne(Arrays.asList(in, nextIn), List.of(out, nextOut), target(0)));
  }

  private static void assertRefused(String words, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(words), message);
  }
}
