package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static dev.ucc.tests.gpu.GpuJobs.job;
import static dev.ucc.tests.gpu.GpuJobs.part;
import static dev.ucc.tests.gpu.GpuJobs.run;
import static dev.ucc.tests.gpu.GpuJobs.upTo;
import static dev.ucc.tests.gpu.GpuJobs.whole;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.cuda.Cuda;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.Consumer;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A sum runs on NCCL, and an or is staged. A call that blocks on a held stream never returns. */
@OnGpus
class StreamsTest {
  private static final int COUNT = 1000;
  private static final Duration GLANCE = Duration.ofMillis(50);

  private static ReduceOp op(String way) {
    return way.equals("nccl") ? ReduceOp.SUM : ReduceOp.BOR;
  }

  private static Collective reduction(Buffer buffer, ReduceOp op, CUstream stream) {
    Collective call = Collective.allreduce(buffer, op);
    return Gpu.handle(stream) == 0 ? call : call.withStream(Cuda.stream(stream));
  }

  /** Reduces what a held stream has yet to write. */
  private static void followAProducer(String way, boolean ownStream, Consumer<Gpu> sabotage) {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          assertReduces(team, gpu, op(way));
          CUstream producer = ownStream ? gpu.stream() : new CUstream();
          Buffer fresh = gpu.of(part(team, COUNT));
          Buffer buffer = gpu.of(new int[COUNT]);
          sabotage.accept(gpu);
          Request request;
          try (Gate _ = gpu.hold(producer)) {
            gpu.copy(buffer, fresh, producer);
            request = team.post(reduction(buffer, op(way), producer));
            if (request.await(GLANCE)) {
              assertArrayEquals(whole(team, COUNT), gpu.ints(buffer), "it ended too early");
            }
          }
          request.await();
          gpu.finish(producer);
          assertArrayEquals(whole(team, COUNT), gpu.ints(buffer), "it ended too early");
          assertWays(team, "allreduce", way);
        });
  }

  /** Has a stream copy the result of a call that cannot have started yet. */
  private static void feedAConsumer(Consumer<Gpu> sabotage) {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          CUstream producer = gpu.stream();
          CUstream consumer = gpu.stream();
          Buffer buffer = gpu.of(part(team, COUNT));
          Buffer copy = gpu.of(new int[COUNT]);
          Request request;
          try (Gate _ = gpu.hold(producer)) {
            request = team.post(reduction(buffer, ReduceOp.SUM, producer));
            request.makeWait(Cuda.stream(gpu.stream()));
            sabotage.accept(gpu);
            request.makeWait(Cuda.stream(consumer));
            gpu.copy(copy, buffer, consumer);
            assertFalse(request.await(GLANCE));
          }
          gpu.finish(consumer);
          request.await();
          assertArrayEquals(whole(team, COUNT), gpu.ints(copy), "it was read too early");
        });
  }

  @ParameterizedTest
  @CsvSource({"nccl, true", "nccl, false", "staged, true", "staged, false"})
  void callStartsAfterTheStreamsEarlierWork(String way, boolean ownStream) {
    followAProducer(way, ownStream, _ -> {});
  }

  @ParameterizedTest
  @CsvSource({"nccl", "staged"})
  void callOnTheDefaultStreamStartsAfterABlockingStreamsWork(String way) {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          assertReduces(team, gpu, op(way));
          CUstream producer = gpu.blockingStream();
          Buffer fresh = gpu.of(part(team, COUNT));
          Buffer buffer = gpu.of(new int[COUNT]);
          Request request;
          try (Gate _ = gpu.hold(producer)) {
            gpu.copy(buffer, fresh, producer);
            request = team.post(Collective.allreduce(buffer, op(way)));
            assertFalse(request.await(GLANCE));
          }
          request.await();
          assertArrayEquals(whole(team, COUNT), gpu.ints(buffer));
        });
  }

  @Test
  void streamWaitsForTheCallAndTheHostDoesNot() {
    feedAConsumer(_ -> {});
  }

  @ParameterizedTest
  @CsvSource({"nccl", "staged"})
  void callDoesNotWaitForTheStreamsLaterWork(String way) {
    Phaser held = new Phaser(upTo(2));
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          assertReduces(team, gpu, op(way));
          CUstream stream = gpu.stream();
          Buffer buffer = gpu.of(part(team, COUNT));
          Request request = team.post(reduction(buffer, op(way), stream));
          try (Gate _ = gpu.hold(stream)) {
            held.arriveAndAwaitAdvance();
            request.await();
            assertArrayEquals(whole(team, COUNT), gpu.ints(buffer));
          }
        });
  }

  /** More calls than the core hands to a device ahead of their turn, all from one stream. */
  @ParameterizedTest
  @CsvSource({"nccl", "staged"})
  void streamAndCallsTakeTurns(String way) {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          CUstream stream = gpu.stream();
          Buffer inputs = gpu.of(part(team, 300));
          Buffer outputs = gpu.of(new int[300]);
          Buffer cell = gpu.of(0);
          List<Request> requests = new ArrayList<>();
          for (int i = 0; i < 300; i++) {
            gpu.copy(cell, inputs.slice(i, 1), stream);
            requests.add(team.post(reduction(cell, op(way), stream)));
            requests.getLast().makeWait(Cuda.stream(stream));
            gpu.copy(outputs.slice(i, 1), cell, stream);
          }
          gpu.finish(stream);
          assertArrayEquals(whole(team, 300), gpu.ints(outputs));
          Request.awaitAll(requests);
        });
  }

  @Test
  void callsBehindAHeldOneAreEnqueuedToo() {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          CUstream stream = gpu.stream();
          Buffer buffer = gpu.of(part(team, 20));
          List<Request> requests = new ArrayList<>();
          try (Gate _ = gpu.hold(stream)) {
            for (int i = 0; i < 20; i++) {
              requests.add(team.post(reduction(buffer.slice(i, 1), ReduceOp.SUM, stream)));
              requests.getLast().makeWait(Cuda.stream(stream));
            }
          }
          Request.awaitAll(requests);
          assertArrayEquals(whole(team, 20), gpu.ints(buffer));
        });
  }

  @Test
  void barrierOnAStreamWaitsForEveryRanksEarlierWork() {
    Phaser glanced = new Phaser(2);
    run(
        job(),
        2,
        (team, gpu) -> {
          CUstream stream = gpu.stream();
          Collective barrier = Collective.barrier().withStream(Cuda.stream(stream));
          team.run(barrier);
          Request request;
          try (Gate _ = team.rank() == 1 ? gpu.hold(stream) : null) {
            request = team.post(barrier);
            assertFalse(request.await(GLANCE));
            glanced.arriveAndAwaitAdvance();
          }
          request.await();
        });
  }

  @Test
  void planFencesEachRunAnewEvenFromVirtualThreads() {
    run(
        job(),
        upTo(2),
        (team, gpu) -> {
          CUstream stream = gpu.stream();
          Buffer fresh = gpu.of(part(team, COUNT));
          Buffer buffer = gpu.of(new int[COUNT]);
          Plan plan = team.prepare(reduction(buffer, ReduceOp.SUM, stream));
          for (int i = 0; i < 3; i++) {
            Request request;
            try (Gate _ = gpu.hold(stream)) {
              gpu.copy(buffer, fresh, stream);
              request =
                  CompletableFuture.supplyAsync(plan::post, Thread::startVirtualThread).join();
              assertFalse(request.await(GLANCE));
            }
            request.toCompletableFuture().join();
            assertArrayEquals(whole(team, COUNT), gpu.ints(buffer));
          }
        });
  }

  @Test
  void worksWhereJcudaThrows() {
    JCudaDriver.setExceptionsEnabled(true);
    try {
      followAProducer("nccl", true, _ -> {});
      followAProducer("staged", true, _ -> {});
    } finally {
      JCudaDriver.setExceptionsEnabled(false);
    }
  }

  private static void assertShows(String words, Executable test) {
    Doubles.assume();
    String message = assertThrows(AssertionError.class, test).getMessage();
    assertTrue(message.contains(words), message);
  }

  @Test
  void withoutTheFenceBeforeACallTheDataIsWrong() {
    assertShows(
        "ended too early",
        () -> followAProducer("nccl", true, gpu -> Doubles.set("ignoreWaits", gpu.device(), 1)));
  }

  @Test
  void withoutTheFenceAfterACallTheDataIsWrong() {
    assertShows(
        "read too early", () -> feedAConsumer(gpu -> Doubles.set("ignoreWaits", gpu.device(), 1)));
  }

  @ParameterizedTest
  @CsvSource({"nccl", "staged"})
  void withoutPollingEventsTheDataIsWrong(String way) {
    assertShows(
        "ended too early",
        () -> followAProducer(way, true, gpu -> Doubles.set("alwaysReady", gpu.device(), 1)));
  }

  @Test
  void withoutPollingNcclTheDoublesObject() {
    Doubles.assume();
    run(
        job(),
        1,
        (team, gpu) -> {
          assertReduces(team, gpu, ReduceOp.SUM);
          Doubles.set("hideProgress", Doubles.ANY, 1);
          Doubles.set("hangLaunch", Doubles.ANY, 1);
          assertThrows(UccException.class, () -> sumTwice(team, gpu.of(1)));
        });
    String misuses = Doubles.takeMisuses();
    assertTrue(
        misuses.contains("cuEventRecord: a NCCL call on the stream is in progress"), misuses);
  }

  private static void sumTwice(Team team, Buffer buffer) {
    team.allreduce(buffer, ReduceOp.SUM);
    team.allreduce(buffer, ReduceOp.SUM);
  }
}
