package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.UccException;
import dev.ucc.cuda.AllToOne;
import dev.ucc.cuda.AllToOne.Target;
import dev.ucc.cuda.Cuda;
import dev.ucc.cuda.DeviceMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The fences of all-to-one, and what it asks of the driver. */
class AllToOneStreamsTest extends AllToOneRig {
  private static final int[] OLD = {UNWRITTEN};
  private static final int[] NEW = {7};

  /** Returns what the target's earlier work, which is slow, reads from the output. */
  private int[] readBeforeTheCall() {
    needDevices(2);
    Buffer input = gpu(1).of(NEW);
    Buffer output = gpu(0).of(OLD);
    Buffer seen = gpu(0).of(0);
    try (var _ = gpu(0).hold(stream(0))) {
      copy(0, seen, output);
      gatherer.allToOne(List.of(input), List.of(output), target(0));
      letStreamsRun(input);
    }
    finishAll();
    assertArrayEquals(NEW, result(0, output));
    return result(0, seen);
  }

  /** Returns what the target's later work reads from the output, when the source is slow. */
  private int[] readAfterTheCall() {
    needDevices(2);
    Buffer produced = gpu(1).of(NEW);
    Buffer input = gpu(1).of(0);
    Buffer output = gpu(0).of(OLD);
    Buffer seen = gpu(0).of(0);
    try (var _ = gpu(1).hold(stream(1))) {
      copy(1, input, produced);
      gatherer.allToOne(List.of(input), List.of(output), target(0));
      copy(0, seen, output);
      letStreamsRun(input);
    }
    return result(0, seen);
  }

  /** While the host waits for a read, the double runs all work that nothing holds up. */
  private void letStreamsRun(Buffer onDevice1) {
    assertEquals(1, gpu(1).ints(onDevice1).length);
  }

  @Test
  void theSourceWaitsForTheTargetsEarlierWork() {
    assertArrayEquals(OLD, readBeforeTheCall());
  }

  @Test
  void withoutTheSourcesWaitTheOutputIsOverwrittenTooEarly() {
    Doubles.set("ignoreWaits", 1, 1);
    assertArrayEquals(NEW, readBeforeTheCall());
  }

  @Test
  void theTargetWaitsForTheCopies() {
    assertArrayEquals(NEW, readAfterTheCall());
  }

  @Test
  void withoutTheTargetsWaitTheOutputIsReadTooEarly() {
    Doubles.set("ignoreWaits", 0, 1);
    assertArrayEquals(OLD, readAfterTheCall());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aSlowSourceHoldsUpNoOtherSource(int slow) {
    needDevices(3);
    List<Buffer> inputs = List.of(counting(1, 1, 1), counting(2, 2, 1));
    Buffer output = blank(0, 2);
    List<Buffer> outputs = List.of(output.slice(0, 1), output.slice(1, 1));
    int quick = 3 - slow;
    try (var _ = gpu(slow).hold(stream(slow))) {
      gatherer.allToOne(inputs, outputs, target(0));
      gpu(quick).finish(stream(quick));
      assertArrayEquals(new int[] {quick}, gpu(0).ints(outputs.get(quick - 1)));
    }
    assertArrayEquals(new int[] {1, 2}, result(0, output));
  }

  @Test
  void neitherACallNorCloseWaitsForAStream() {
    List<Buffer> inputs = List.of(counting(0, 1, 1), counting(1, 2, 1));
    Buffer output = blank(0, 2);
    List<Buffer> outputs = List.of(output.slice(0, 1), output.slice(1, 1));
    try (var _ = gpu(0).hold(stream(0))) {
      gatherer.allToOne(inputs, outputs, target(0));
      gatherer.close();
      assertArrayEquals(new int[] {UNWRITTEN, UNWRITTEN}, gpu(0).ints(output));
    }
    assertArrayEquals(new int[] {1, 2}, result(0, output));
  }

  @Test
  void warmCallsCreateNothingAndNeverSynchronise() {
    List<DeviceMatrix> inputs =
        IntStream.range(0, 4).mapToObj(i -> DeviceMatrix.of(counting(i, 2 * i, 2), 2, 1)).toList();
    DeviceMatrix output = DeviceMatrix.of(blank(0, 8), 2, 4);
    List<Buffer> flatInputs = inputs.stream().map(DeviceMatrix::buffer).toList();
    Buffer flat = blank(0, 8);
    List<Buffer> flatOutputs = IntStream.range(0, 4).mapToObj(i -> flat.slice(2L * i, 2)).toList();
    Target target = target(0);
    gatherer.concatenateColumns(inputs, output, target);
    long created = Doubles.created();
    long waits = hostWaits();
    long peerQueries = Doubles.calls("cuDeviceCanAccessPeer");
    for (int i = 0; i < 10_000; i++) {
      gatherer.concatenateColumns(inputs, output, target);
      gatherer.allToOne(flatInputs, flatOutputs, target);
    }
    assertEquals(created, Doubles.created());
    assertEquals(waits, hostWaits());
    assertEquals(peerQueries, Doubles.calls("cuDeviceCanAccessPeer"));
    assertArrayEquals(new int[] {0, 2, 4, 6, 1, 3, 5, 7}, result(0, output.buffer()));
    assertArrayEquals(new int[] {0, 1, 2, 3, 4, 5, 6, 7}, result(0, flat));
  }

  @Test
  void eachPairHasTwoUntimedEventsUntilClose() {
    List<Buffer> buffers = IntStream.range(0, 4).mapToObj(i -> counting(i, i, 4)).toList();
    long timed = Doubles.timedEvents();
    Map<String, Long> live = Doubles.live();
    for (int round = 0; round < 2; round++) {
      for (int to = 0; to < 4; to++) {
        for (Buffer input : buffers) {
          gatherer.allToOne(
              List.of(input.slice(0, 1)), List.of(buffers.get(to).slice(1, 1)), target(to));
        }
      }
      assertEquals(live.get("events") + 2 * 4 * 3, Doubles.live().get("events"));
    }
    assertEquals(timed, Doubles.timedEvents());
    gatherer.close();
    assertEquals(live, Doubles.live());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void peerAccessIsEnabledWhereItExistsAndMayBeOnAlready(boolean throwing) {
    long enables = Doubles.calls("cuCtxEnablePeerAccess");
    JCudaDriver.setExceptionsEnabled(throwing);
    try (AllToOne second = new AllToOne()) {
      assertGathers(gatherer, 2);
      assertEquals(enables, Doubles.calls("cuCtxEnablePeerAccess"));
      assertGathers(gatherer, 1);
      assertGathers(second, 1);
      assertEquals(enables + 2, Doubles.calls("cuCtxEnablePeerAccess"));
    } finally {
      JCudaDriver.setExceptionsEnabled(false);
    }
    CUcontext target = contextOf(0);
    gpu(1).makeCurrent();
    assertEquals(CUresult.CUDA_SUCCESS, JCudaDriver.cuCtxDisablePeerAccess(target));
  }

  @Test
  void tooManyPeersIsNoFailure() {
    Doubles.fail("cuCtxEnablePeerAccess", Doubles.ANY, CUresult.CUDA_ERROR_TOO_MANY_PEERS);
    assertGathers(gatherer, 1);
  }

  @Test
  void theCallersContextIsKept() {
    List<Buffer> inputs = List.of(counting(1, 0, 1));
    List<Buffer> outputs = List.of(blank(0, 1));
    gpu(2).makeCurrent();
    gatherer.allToOne(inputs, outputs, target(0));
    gatherer.close();
    assertTrue(gpu(2).isCurrent());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cuEventCreate", "cuEventRecord", "cuMemcpyPeerAsync"})
  void aDriversFailureIsNamedAndTheNextCallWorks(String function) {
    List<Buffer> inputs = List.of(counting(1, 0, 1));
    List<Buffer> outputs = List.of(blank(0, 1));
    Doubles.fail(function, 1, CUresult.CUDA_ERROR_OUT_OF_MEMORY);
    assertEquals(
        "allToOne: " + function + " failed with CUDA_ERROR_OUT_OF_MEMORY",
        assertThrows(UccException.class, () -> gatherer.allToOne(inputs, outputs, target(0)))
            .getMessage());
    Doubles.reset();
    assertGathers(gatherer, 1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void afterAFailureTheTargetStillWaitsForWhatWasEnqueued(int failing) {
    Doubles.fail("cuMemcpyPeerAsync", failing, CUresult.CUDA_ERROR_UNKNOWN);
    List<Buffer> inputs = List.of(counting(1, 1, 1), counting(2, 2, 1));
    Buffer output = blank(0, 2);
    List<Buffer> outputs = List.of(output.slice(0, 1), output.slice(1, 1));
    Buffer reused = gpu(0).of(8, 9);
    try (var _ = gpu(3 - failing).hold(stream(3 - failing))) {
      assertThrows(UccException.class, () -> gatherer.allToOne(inputs, outputs, target(0)));
      copy(0, output, reused);
      letStreamsRun(inputs.getFirst());
    }
    finishAll();
    assertArrayEquals(new int[] {8, 9}, result(0, output));
  }

  /** If the free caller took the other's record of an event for its own, it would be held too. */
  @Test
  void aCallerNeverWaitsForAnothersStreams() throws Exception {
    Doubles.assume(); // A real stream that is held takes only so much work.
    List<Buffer> inputs = List.of(gpu(1).of(NEW));
    List<Buffer> heldOutputs = List.of(blank(0, 1));
    List<Buffer> freeOutputs = List.of(blank(0, 1));
    CUstream freeStream = gpu(0).stream();
    Target held = target(0);
    Target free =
        Target.device(0)
            .withStream(0, Cuda.stream(freeStream))
            .withStream(1, Cuda.stream(gpu(1).stream()));
    CyclicBarrier together = new CyclicBarrier(2);
    try (var _ = gpu(0).hold(stream(0));
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<?> other = threads.submit(() -> repeat(together, inputs, heldOutputs, held));
      repeat(together, inputs, freeOutputs, free);
      other.get();
      gpu(0).finish(freeStream);
      assertArrayEquals(NEW, gpu(0).ints(freeOutputs.getFirst()));
      assertArrayEquals(OLD, gpu(0).ints(heldOutputs.getFirst()));
    }
  }

  private Void repeat(CyclicBarrier start, List<Buffer> inputs, List<Buffer> outputs, Target target)
      throws Exception {
    start.await();
    for (int i = 0; i < 10_000; i++) {
      gatherer.allToOne(inputs, outputs, target);
    }
    return null;
  }

  /** Each caller has its own streams, and logs what its one output holds in each round. */
  @Test
  void concurrentCallersShareTheEventsOfAPair() throws Exception {
    needDevices(2);
    int callers = 4;
    int rounds = 1000;
    CyclicBarrier start = new CyclicBarrier(callers);
    List<Callable<Runnable>> tasks = new ArrayList<>();
    for (int caller = 0; caller < callers; caller++) {
      int first = caller * rounds;
      Buffer values = counting(1, first, rounds);
      Buffer output = blank(0, 1);
      Buffer log = blank(0, rounds);
      CUstream stream = gpu(0).stream();
      Target target =
          Target.device(0)
              .withStream(0, Cuda.stream(stream))
              .withStream(1, Cuda.stream(gpu(1).stream()));
      tasks.add(
          () -> {
            start.await();
            for (int round = 0; round < rounds; round++) {
              gatherer.allToOne(List.of(values.slice(round, 1)), List.of(output), target);
              gatherer.allToOne(List.of(output), List.of(log.slice(round, 1)), target);
            }
            return () -> {
              gpu(0).finish(stream);
              assertArrayEquals(IntStream.range(first, first + rounds).toArray(), gpu(0).ints(log));
            };
          });
    }
    try (ExecutorService platform = Executors.newCachedThreadPool();
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Future<Runnable>> checks = new ArrayList<>();
      for (Callable<Runnable> task : tasks) {
        checks.add((checks.size() % 2 == 0 ? platform : virtual).submit(task));
      }
      for (Future<Runnable> check : checks) {
        check.get().run();
      }
    }
  }

  private CUcontext contextOf(int device) {
    gpu(device).makeCurrent();
    CUcontext context = new CUcontext();
    JCudaDriver.cuCtxGetCurrent(context);
    return context;
  }

  private void assertGathers(AllToOne with, int source) {
    Buffer output = blank(0, 2);
    with.allToOne(List.of(counting(source, 4, 2)), List.of(output), target(0));
    assertArrayEquals(new int[] {4, 5}, result(0, output));
  }
}
