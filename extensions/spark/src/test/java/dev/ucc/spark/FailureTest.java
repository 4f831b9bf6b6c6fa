package dev.ucc.spark;

import static dev.ucc.spark.Cluster.SLOTS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import example.LogisticRegression;
import example.LogisticRegression.Point;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library's deadline is far beyond the tests', so a task that is not freed fails its test. */
@ExtendWith(Cluster.Shared.class)
@Tag("long")
class FailureTest {
  private static final int POINTS = 2000;

  @AfterEach
  void nothingIsLeft(Cluster cluster) throws IOException {
    cluster.assertClean();
  }

  private static void assertFirstCause(String cause, JavaRDD<?> stage) {
    String message = assertThrows(SparkException.class, stage::collect).getMessage();
    assertTrue(message.contains(cause), message);
    assertFalse(
        message.contains("UccException")
            || message.contains("TeamAborted")
            || message.contains("PeerFailed"),
        message);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 2})
  void theDriverSeesTheFirstCause(int culprit, Cluster cluster) {
    assertFirstCause(
        "java.io.IOException: bad row",
        UccSpark.mapPartitions(
            cluster.numbers(0, SLOTS),
            (team, rows) -> {
              Team half = team.split(team.rank() / 2, 0);
              team.barrier();
              if (team.rank() == culprit) {
                throw new IOException("bad row");
              }
              half.barrier();
              team.barrier();
              return rows;
            }));
  }

  @Test
  void aLaterStepOfTheTaskFails(Cluster cluster) {
    assertFirstCause(
        "ArithmeticException",
        UccSpark.mapPartitions(
                cluster.numbers(0, SLOTS),
                (team, _) ->
                    IntStream.range(0, 2)
                        .mapToObj(_ -> team.allreduce(1L, ReduceOp.SUM) * (team.rank() - 1))
                        .iterator())
            .map(value -> 1 / value));
  }

  @Test
  void aTaskFailsBeforeItJoins(Cluster cluster) {
    JavaRDD<Integer> input =
        cluster
            .numbers(SLOTS, SLOTS)
            .mapPartitions(rows -> List.of(1 / (rows.next() - 3)).iterator());
    assertFirstCause("ArithmeticException", UccSpark.mapPartitions(input, (_, rows) -> rows));
  }

  @Test
  void aTaskFailsBetweenTheAllGatherAndJoining(Cluster cluster) {
    // Rank 1 answers the others' allGather, and then never comes to the store.
    JavaRDD<Integer> input =
        cluster
            .numbers(SLOTS, SLOTS)
            .mapPartitions(
                rows -> {
                  if (rows.next() == 1) {
                    BarrierTaskContext.get().allGather(Offers.sample(1));
                    Cluster.await("its neighbour waits", FailureTest::someTaskIsJoining);
                    throw new IOException("bad start");
                  }
                  return rows;
                });
    assertFirstCause("bad start", UccSpark.mapPartitions(input, (_, rows) -> rows));
  }

  private static boolean someTaskIsJoining() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().startsWith("ucc-store-client"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aKilledTaskFreesTheOthers(boolean interrupt, Cluster cluster, @TempDir Path folder)
      throws Exception {
    String note = folder.resolve("task").toString();
    Future<List<Integer>> job =
        UccSpark.mapPartitions(
                cluster.numbers(0, SLOTS),
                (team, rows) -> {
                  team.barrier();
                  if (team.rank() == 1) {
                    tell(note, TaskContext.get().taskAttemptId());
                  }
                  team.receive(Buffer.of(new int[1]), (team.rank() + 1) % SLOTS, 0);
                  return rows;
                })
            .collectAsync();
    assertTrue(cluster.spark.sc().killTaskAttempt(hear(note), interrupt, "no longer wanted"));
    String message = assertThrows(ExecutionException.class, job::get).getCause().getMessage();
    assertTrue(message.contains("TaskKilled (no longer wanted)"), message);
  }

  @Test
  void aStageWhoseOtherTasksHadFinishedIsRetriedWhole(Cluster cluster) {
    JavaRDD<Long> attempts =
        UccSpark.mapPartitions(
            cluster.numbers(0, SLOTS),
            (team, _) -> {
              long attempt = TaskContext.get().stageAttemptNumber();
              long sum = team.allreduce(attempt, ReduceOp.SUM);
              if (attempt == 0 && team.rank() == 1) {
                throw new IOException("not yet");
              }
              return List.of(sum).iterator();
            });
    List<Long> sums = attempts.repartition(1).collect();
    assertEquals(Collections.nCopies(SLOTS, sums.getFirst()), sums);
    assertTrue(sums.getFirst() >= SLOTS);
  }

  @Test
  void aStageThatHasLostPartOfItsOutputRunsWhole(Cluster cluster) {
    JavaRDD<String> executors =
        UccSpark.mapPartitions(
                cluster.numbers(0, SLOTS),
                (_, _) -> List.of(SparkEnv.get().executorId()).iterator())
            .repartition(1);
    String lost = executors.first();
    ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker()).removeOutputsOnExecutor(lost);
    assertEquals(SLOTS, executors.count());
  }

  @Test
  void trainingOutlivesAKilledExecutor(Cluster cluster, @TempDir Path folder) throws Exception {
    String note = folder.resolve("executor").toString();
    JavaRDD<Point> points = cluster.numbers(POINTS, SLOTS).map(LogisticRegression::point);
    Future<List<double[]>> job =
        UccSpark.mapPartitions(points, (team, rows) -> trainOrAwaitDeath(team, rows, note))
            .repartition(1)
            .collectAsync();
    long pid = hear(note);
    ProcessHandle executor =
        ProcessHandle.current().descendants().filter(p -> p.pid() == pid).findAny().orElseThrow();
    assertTrue(executor.destroyForcibly());
    List<double[]> weights = job.get();
    assertEquals(1, weights.size());
    assertArrayEquals(trainSequentially(), weights.getFirst(), 1e-9);
  }

  /** The others are in their first collective when rank 0, which holds the store, is killed. */
  private static Iterator<double[]> trainOrAwaitDeath(Team team, Iterator<Point> rows, String note)
      throws Exception {
    team.barrier();
    if (team.rank() == 0 && TaskContext.get().stageAttemptNumber() == 0) {
      tell(note, ProcessHandle.current().pid());
      Cluster.await("this executor is killed", () -> false);
    }
    return LogisticRegression.train(team, rows);
  }

  private static double[] trainSequentially() {
    List<Point> points = IntStream.range(0, POINTS).mapToObj(LogisticRegression::point).toList();
    double[] weights = new double[points.getFirst().features().length];
    for (int iteration = 0; iteration < LogisticRegression.ITERATIONS; iteration++) {
      double[] before = weights.clone();
      for (Point point : points) {
        double[] x = point.features();
        double score = IntStream.range(0, x.length).mapToDouble(i -> before[i] * x[i]).sum();
        double miss = point.label() - 1 / (1 + Math.exp(-score));
        for (int i = 0; i < x.length; i++) {
          weights[i] += LogisticRegression.STEP / POINTS * miss * x[i];
        }
      }
    }
    return weights;
  }

  private static void tell(String note, long value) throws IOException {
    Files.move(Files.writeString(Path.of(note + ".new"), Long.toString(value)), Path.of(note));
  }

  private static long hear(String note) throws Exception {
    Cluster.await("a task writes " + note, () -> Files.exists(Path.of(note)));
    return Long.parseLong(Files.readString(Path.of(note)));
  }
}
