package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.cuda.DeviceMatrix;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jcuda.driver.CUresult;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The doubles' devices are a ring here, so 2 reaches 0 only through 1 or 3. Real ones are as they
 * are.
 */
class TwoHopsTest extends AllToOneRig {
  @BeforeEach
  void makeARing() {
    if (!Gpus.areReal()) {
      Doubles.set("ring", Doubles.ANY, 1);
    }
  }

  @Test
  void noCopyGoesThroughTheHostAndWarmCallsCreateNothing() {
    long throughHost = Doubles.copiesThroughHost();
    DeviceMatrix input = DeviceMatrix.of(counting(2, 0, 6), 2, 2, 3);
    DeviceMatrix output = DeviceMatrix.of(blank(0, 6), 2, 2, 4);
    Map<String, Long> live = Doubles.live();
    gatherer.allToOne2d(List.of(input), List.of(output), target(0));
    assertEquals(live.get("events") + 4, Doubles.live().get("events"));
    long created = Doubles.created();
    long waits = hostWaits();
    for (int i = 0; i < 1000; i++) {
      gatherer.allToOne2d(List.of(input), List.of(output), target(0));
    }
    assertEquals(created, Doubles.created());
    assertEquals(waits, hostWaits());
    assertArrayEquals(new int[] {0, 1, UNWRITTEN, UNWRITTEN, 3, 4}, result(0, output.buffer()));
    assertEquals(throughHost, Doubles.copiesThroughHost());
    gatherer.close();
    assertEquals(live, Doubles.live());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void longRowsAndManyRowsGoInPieces(int rows) {
    int count = 3 * ((6 << 20) + 1);
    Buffer output = blank(0, count);
    gatherer.allToOne2d(
        List.of(DeviceMatrix.of(counting(2, 0, count), rows, count / rows)),
        List.of(DeviceMatrix.of(output, rows, count / rows)),
        target(0));
    assertArrayEquals(IntStream.range(0, count).toArray(), result(0, output));
  }

  @Test
  void theCopyIsFencedBothWays() {
    needDevices(3);
    Buffer input = gpu(2).of(7, 8);
    Buffer output = blank(0, 2);
    Buffer seen = gpu(0).of(0, 0, 0, 0);
    Runnable gather =
        () ->
            gatherer.allToOne(
                List.of(input.slice(0, 1), input.slice(1, 1)),
                List.of(output.slice(0, 1), output.slice(1, 1)),
                target(0));
    try (var _ = gpu(0).hold(stream(0))) {
      copy(0, seen.slice(0, 2), output);
      gather.run();
      copy(0, seen.slice(2, 2), output);
      assertArrayEquals(new int[] {UNWRITTEN, UNWRITTEN}, gpu(0).ints(output));
    }
    assertArrayEquals(new int[] {UNWRITTEN, UNWRITTEN, 7, 8}, result(0, seen));
  }

  @Test
  void aSumTakesTwoHopsToo() {
    long throughHost = Doubles.copiesThroughHost();
    Buffer output = blank(0, 2);
    gatherer.sumToOne(
        IntStream.range(0, 4).mapToObj(i -> counting(i, i, 2)).toList(), output, target(0));
    assertArrayEquals(new int[] {6, 10}, result(0, output));
    assertEquals(throughHost, Doubles.copiesThroughHost());
  }

  @Test
  void withNoRoomInBetweenTheCopyGoesThroughTheHost() {
    long throughHost = Doubles.copiesThroughHost();
    List<Buffer> inputs = List.of(gpu(2).of(7));
    Buffer output = blank(0, 1);
    Doubles.fail("cuMemAlloc", Doubles.ANY, CUresult.CUDA_ERROR_OUT_OF_MEMORY);
    gatherer.allToOne(inputs, List.of(output), target(0));
    assertArrayEquals(new int[] {7}, result(0, output));
    assertEquals(throughHost + 1, Doubles.copiesThroughHost());
  }
}
