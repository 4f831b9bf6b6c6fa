package dev.ucc.spark;

import static dev.ucc.spark.Cluster.SLOTS;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ConfigException;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.lang.foreign.Arena;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import scala.reflect.ClassTag;

@ExtendWith(Cluster.Shared.class)
@Tag("long")
class StageTest {
  private static Iterator<Long> total(Team team, Iterator<? extends Number> rows) {
    long own = 0;
    while (rows.hasNext()) {
      own += rows.next().longValue();
    }
    return List.of(team.allreduce(own, ReduceOp.SUM)).iterator();
  }

  /** Returns the transports that have served a large allreduce, after checking its result. */
  private static List<String> transports(Team team) {
    float[] values = new float[1 << 18];
    Arrays.fill(values, team.rank() + 1);
    team.allreduce(Buffer.of(values), ReduceOp.SUM);
    if (values[values.length - 1] != 10) {
      throw new IllegalStateException("the sum is " + values[values.length - 1]);
    }
    return team.context().statistics().callsByAlgorithm().keySet().stream()
        .map(key -> key.split("/", -1)[1])
        .toList();
  }

  @Test
  void tasksOfTwoExecutorsShareMemoryAndRankByPartition(Cluster cluster) throws Exception {
    List<List<Object>> seen =
        UccSpark.mapPartitions(
                cluster.numbers(SLOTS, SLOTS),
                (team, rows) ->
                    List.of(
                            List.<Object>of(
                                List.of(rows.next(), team.rank(), team.size()),
                                transports(team),
                                ProcessHandle.current().pid(),
                                Ucc.class
                                    .getClassLoader()
                                    .equals(ClassLoader.getSystemClassLoader())))
                        .iterator())
            .collect();
    for (int rank = 0; rank < SLOTS; rank++) {
      assertEquals(List.of(rank, rank, SLOTS), seen.get(rank).get(0));
      assertEquals(List.of("shm"), seen.get(rank).get(1));
      assertNotEquals(ProcessHandle.current().pid(), seen.get(rank).get(2));
      assertEquals(false, seen.get(rank).get(3), "the library is in Spark's child loader");
    }
    assertEquals(2, seen.stream().map(each -> each.get(2)).distinct().count());
    cluster.assertClean();
  }

  @Test
  void settingsReachTheTasksAndTcpRunsBesideSparksNetty(Cluster cluster) throws Exception {
    JavaRDD<String> used =
        cluster.with(
            "spark.ucc.tls",
            "tcp",
            () ->
                UccSpark.mapPartitions(
                    cluster.numbers(0, SLOTS), (team, _) -> transports(team).iterator()));
    assertEquals(Collections.nCopies(SLOTS, "tcp"), used.collect());
  }

  @Test
  @SuppressWarnings("MustBeClosedChecker") // Rank 0 closes its arena in mid-call.
  void anArenaClosedDuringACallFailsTheTaskButNotTheExecutor(Cluster cluster) throws Exception {
    TeamFunction<Integer, Long> closing =
        (team, _) -> {
          transports(team);
          Arena arena = team.rank() == 0 ? Arena.ofShared() : Arena.ofAuto();
          Buffer buffer = Buffer.of(arena.allocate(64 << 20), DataType.INT8);
          if (team.rank() != 0) {
            team.receive(Buffer.of(new int[1]), 0, 0);
          }
          var request = team.post(Collective.broadcast(buffer, 0));
          if (team.rank() == 0) {
            Cluster.await("the arena has closed", () -> tryClose(arena));
            for (int peer = 1; peer < team.size(); peer++) {
              team.send(Buffer.of(new int[1]), peer, 0);
            }
          }
          request.await();
          return Collections.emptyIterator();
        };
    JavaRDD<Integer> input = cluster.numbers(0, SLOTS);
    Set<Long> executors = executors(input);
    JavaRDD<Long> stage =
        cluster.with("spark.ucc.tls", "tcp", () -> UccSpark.mapPartitions(input, closing));
    String message = assertThrows(SparkException.class, stage::collect).getMessage();
    assertTrue(message.contains("IllegalStateException"), message);
    assertEquals(executors, executors(input));
  }

  private static boolean tryClose(Arena arena) {
    try {
      arena.close();
      return true;
    } catch (IllegalStateException inUse) {
      return false;
    }
  }

  private static Set<Long> executors(JavaRDD<Integer> input) {
    return Set.copyOf(
        UccSpark.mapPartitions(input, (_, _) -> List.of(ProcessHandle.current().pid()).iterator())
            .collect());
  }

  @Test
  void aLazyIteratorMayCallCollectivesAndStagesMayChain(Cluster cluster) {
    JavaRDD<Long> lazy =
        UccSpark.mapPartitions(
            cluster.numbers(0, 3),
            (team, _) -> Stream.of(1L, 10L).map(i -> team.allreduce(i, ReduceOp.SUM)).iterator());
    assertEquals(List.of(99L, 99L, 99L), UccSpark.mapPartitions(lazy, StageTest::total).collect());
  }

  @Test
  void onePartitionIsATeamOfOneAndScalaGetsATypedArray(Cluster cluster) {
    ClassTag<Long> tag = scala.reflect.ClassTag$.MODULE$.apply(long.class);
    Object totals =
        UccSpark.mapRddPartitions(cluster.numbers(5, 1).rdd(), tag, StageTest::total).collect();
    assertArrayEquals(new long[] {10}, (long[]) totals);
  }

  @Test
  void aDatasetWithAnEmptyPartition(Cluster cluster) {
    Dataset<Long> input = cluster.session.range(5, 8, 1, SLOTS);
    Dataset<Long> totals = UccSpark.mapDatasetPartitions(input, Encoders.LONG(), StageTest::total);
    assertEquals(Collections.nCopies(SLOTS, 18L), totals.collectAsList());
    assertEquals(List.of(18L), totals.repartition(1).takeAsList(1));
  }

  @Test
  void tooFewSlotsFailBeforeAnyJob(Cluster cluster) {
    JavaRDD<Integer> input = cluster.numbers(5, 5);
    assertEquals(
        "mapPartitions: 5 partitions need as many task slots at once, but the cluster is"
            + " configured for 4; repartition the input, or add executor cores",
        assertThrows(UccException.class, () -> UccSpark.mapPartitions(input, StageTest::total))
            .getMessage());
  }

  @Test
  void aClusterOfUnknownSizeIsGivenTimeToGrow(Cluster cluster) throws Exception {
    Slots.await(cluster.numbers(0, SLOTS).rdd(), Cluster.DEADLINE);
    String message =
        cluster.with(
            "spark.ucc.slot.wait", "300ms", () -> refusal(cluster, "spark.master", "other"));
    assertTrue(message.contains("the cluster has 4, and gained none in 0.3 s"), message);
  }

  @Test
  void dynamicAllocationIsRefused(Cluster cluster) {
    String message = refusal(cluster, "spark.dynamicAllocation.enabled", "true");
    assertTrue(message.endsWith("set spark.dynamicAllocation.enabled=false"), message);
  }

  /** Returns why five partitions are refused while the context seems to have this property. */
  private static String refusal(Cluster cluster, String property, String value) {
    JavaRDD<Integer> input = cluster.numbers(5, 5);
    SparkConf live = cluster.spark.sc().conf();
    String before = live.get(property, "false");
    live.set(property, value);
    try {
      return assertThrows(UccException.class, () -> UccSpark.mapPartitions(input, StageTest::total))
          .getMessage();
    } finally {
      live.set(property, before);
    }
  }

  @Test
  void aBadSettingFailsOnTheDriver(Cluster cluster) {
    JavaRDD<Integer> input = cluster.numbers(2, 2);
    String message =
        assertThrows(
                ConfigException.class,
                () ->
                    cluster.with(
                        "spark.ucc.timeout",
                        "30",
                        () -> UccSpark.mapPartitions(input, StageTest::total)))
            .getMessage();
    assertTrue(message.startsWith("UCC_TIMEOUT=\"30\" (from spark.ucc.*) is not valid"), message);
  }

  @Test
  void theSecretReachesNeitherLogsNorEvents(Cluster cluster) throws Exception {
    // Only rank 0's offer holds the secret, and all of its offers begin alike.
    String offer = Offers.sample(0);
    Pattern secret = Pattern.compile("(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])");
    byte[] decoded = Base64.getDecoder().decode(offer);
    assertTrue(secret.matcher(new String(decoded, StandardCharsets.ISO_8859_1)).find());

    cluster.spark.setJobDescription("a job with a secret");
    UccSpark.mapPartitions(cluster.numbers(2, 2), StageTest::total).collect();
    cluster.spark.setJobDescription(null);
    Cluster.await("the event is written", () -> logs(cluster).contains("\"a job with a secret\""));
    String logs = logs(cluster);
    assertTrue(logs.contains("BarrierTaskContext") && logs.contains("BarrierCoordinator"));
    assertFalse(logs.contains(offer.substring(0, 24)));
    assertEquals(
        List.of(),
        secret
            .matcher(logs)
            .results()
            .map(r -> r.group())
            .filter(hex -> !isInherited(hex))
            .toList());
  }

  /** Spark logs its environment and properties, which may hold digests of their own. */
  private static boolean isInherited(String text) {
    return (System.getenv().toString() + System.getProperties()).contains(text);
  }

  private static String logs(Cluster cluster) throws Exception {
    StringBuilder text = new StringBuilder();
    for (String folder : List.of("logs", "work")) {
      try (Stream<Path> files = Files.walk(cluster.home.resolve(folder), 3)) {
        for (Path file : files.filter(StageTest::isLog).toList()) {
          text.append(Files.readString(file, StandardCharsets.ISO_8859_1));
        }
      }
    }
    return text.toString();
  }

  private static boolean isLog(Path file) {
    return file.getFileName().toString().matches("spark.log|events_.*|stdout|stderr");
  }

  @Test
  void partitionsThatWereCoalescedOrUnitedKeepTheirRows(Cluster cluster) {
    JavaRDD<Integer> half = cluster.numbers(50, 2);
    for (JavaRDD<Integer> input :
        List.of(cluster.numbers(100, 8).coalesce(2), half.union(half).map(row -> row + 1))) {
      JavaRDD<Integer> same =
          UccSpark.mapPartitions(
              input,
              (team, rows) -> {
                team.barrier();
                return rows;
              });
      assertEquals(input.glom().collect(), same.glom().collect());
    }
  }
}
