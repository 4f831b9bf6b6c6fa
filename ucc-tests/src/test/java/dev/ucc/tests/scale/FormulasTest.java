package dev.ucc.tests.scale;

import static dev.ucc.ReduceOp.SUM;
import static java.util.Collections.nCopies;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.Team;
import dev.ucc.bootstrap.Message;
import dev.ucc.tests.soak.HeldResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts what real jobs use, and compares with the formulas of docs/internals/scale.md. */
@Isolated("it counts the sockets of the whole process")
class FormulasTest {
  private static final long HEADER = 48;
  private static final long KIB = 1024;

  @TempDir Path folder;

  private static int log(int p) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(p - 1);
  }

  /** Returns the ranks that are a power of two away from one, either way round the ring. */
  private static List<Integer> partners(int rank, int p) {
    return IntStream.iterate(1, distance -> distance < p, distance -> 2 * distance)
        .flatMap(distance -> IntStream.of(rank + distance, rank + p - distance))
        .mapToObj(peer -> peer % p)
        .distinct()
        .toList();
  }

  private static Buffer ints(int count) {
    return Buffer.of(new int[count]);
  }

  private static void alltoallv(Team team) {
    long[] ones = new long[team.size()];
    Arrays.fill(ones, 1);
    team.run(Collective.alltoallv(ints(team.size()), ones, ints(team.size()), ones));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 16, 27})
  void messagesAndBytes(int p) {
    try (CountedJob job = new CountedJob(p, "tcp", folder)) {
      assertEquals(nCopies(p, HEADER * log(p)), job.run(Team::barrier));
      assertEquals(
          nCopies(p, HEADER * log(p) + 4L * (p - 1)),
          job.run(team -> team.allgather(ints(1), ints(p))));
      assertEquals(
          nCopies(p, HEADER * (p <= 16 ? p - 1 : log(p)) + 4L * (p - 1)),
          job.run(team -> team.reduceScatter(ints(p), ints(1), SUM)));
      long hops = IntStream.range(0, p).map(Integer::bitCount).sum();
      assertEquals(
          nCopies(p, p < 24 ? (HEADER + 4) * (p - 1) : HEADER * log(p) + 4 * hops),
          job.run(team -> team.alltoall(ints(p), ints(p))));
      assertEquals(nCopies(p, (HEADER + 4) * (p - 1)), job.run(FormulasTest::alltoallv));
      assertEquals(
          (HEADER + 4) * log(p), Collections.max(job.run(team -> team.allreduce(ints(1), SUM))));
      List<Long> broadcast = job.run(team -> team.broadcast(ints(1), 0));
      assertEquals((HEADER + 4) * (p - 1), broadcast.stream().mapToLong(each -> each).sum());
      assertTrue(Collections.max(broadcast) <= (HEADER + 4) * log(p), broadcast.toString());
      List<Long> reduce = job.run(team -> team.reduce(ints(1), ints(1), SUM, 0));
      assertEquals(nCopies(p - 1, HEADER + 4), reduce.subList(1, p));

      int count = 8192 * p;
      long twice = 2 * 4L * count * (p - 1) / p;
      assertBusiestSends(twice, job, team -> team.allreduce(ints(count), SUM));
      assertBusiestSends(twice, job, team -> team.broadcast(ints(count), 0));
    }
  }

  /** Allows 1% for headers and credit. */
  private static void assertBusiestSends(long payload, CountedJob job, Consumer<Team> step) {
    long most = Collections.max(job.run(step));
    assertTrue(most >= payload && most <= 1.01 * payload, most + " for " + payload);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 6, 32})
  void linksSocketsAndRequestsOverTcp(int p) throws Exception {
    List<String> before = HeldResources.ofThisProcess();
    int links = partners(0, p).size();
    CountedJob job = new CountedJob(p, "tcp", folder);
    try (job) {
      assertEquals(nCopies(p, 0), job.links());
      // The store listens and keeps a spare, and both ends of each connection are in this process.
      // A rank's connection to the store is two, through its relay.
      awaitSockets(2 + 4 * p, before);
      job.run(Team::barrier);
      for (int call = 0; call < 20; call++) {
        job.run(team -> team.allgather(ints(1), ints(p)));
        job.run(team -> team.allreduce(ints(p > 4 ? 20_000 : 1), SUM));
      }
      assertEquals(nCopies(p, links), job.links());
      awaitSockets(2 + 4 * p + p * links + (p - 1), before);
    }
    for (int rank = 0; rank < p; rank++) {
      int me = rank;
      int lower = (int) partners(rank, p).stream().filter(peer -> peer < me).count();
      int listens = rank < p - 1 ? 1 : 0;
      assertEquals(lower, job.requests(rank, Message.Get.class));
      assertRequests(job, rank, links, lower + listens);
    }
  }

  /** A dialler that was slow may have left a socket that its peer has yet to close. */
  private static void awaitSockets(int expected, List<String> before) throws Exception {
    long deadline = System.nanoTime() + 30_000_000_000L;
    while (sockets(before) != expected && System.nanoTime() - deadline < 0) {
      Thread.sleep(10);
    }
    assertEquals(expected, sockets(before));
  }

  private static long sockets(List<String> before) throws IOException {
    return HeldResources.ofThisProcess().stream()
        .filter(held -> held.startsWith("socket:") && !before.contains(held))
        .count();
  }

  /** Checks a rank's requests after joining: notes about links, the given ones, close and leave. */
  private static void assertRequests(CountedJob job, int rank, int links, int others) {
    int notes = job.requests(rank, Message.Tell.class);
    assertTrue(notes >= links && notes <= 2 * links, notes + " notes for " + links + " links");
    assertEquals(notes + others + 2, job.requests(rank));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 12})
  void sharedMemoryAndRequestsOverShm(int p) throws IOException {
    CountedJob job = new CountedJob(p, "shm", folder);
    try (job) {
      assertEquals(List.of(), mappedBytes());
      for (int call = 0; call < 20; call++) {
        job.run(team -> team.allreduce(ints(20_000), SUM));
        job.run(team -> team.alltoall(ints(p), ints(p)));
      }
      assertEquals(nCopies(p, 0), job.links());
      List<Long> expected = new ArrayList<>(nCopies(p, 548 * KIB * p));
      assertEquals(expected, mappedBytes());

      job.run(FormulasTest::alltoallv);
      assertEquals(nCopies(p, p - 1), job.links());
      expected.addAll(0, nCopies(p * (p - 1), 676 * KIB));
      assertEquals(expected, mappedBytes());
    }
    for (int rank = 0; rank < p; rank++) {
      assertEquals(2, job.requests(rank, Message.Gather.class));
      assertRequests(job, rank, p - 1, 2 + (p - 1));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7})
  void everyMemberMapsEachPartOfAnAllocation(int p) throws IOException {
    try (CountedJob job = new CountedJob(p, "shm", folder)) {
      job.run(team -> team.allocate(DataType.INT8, 64 * KIB));
      assertEquals(p * (p + 1), Collections.frequency(mappedBytes(), 68 * KIB));
    }
  }

  /** Returns the lengths of this process's mappings of the job's files, shortest first. */
  private List<Long> mappedBytes() throws IOException {
    String prefix = folder.toRealPath() + "/";
    return Files.readAllLines(Path.of("/proc/self/maps")).stream()
        .filter(line -> line.contains(prefix))
        .map(line -> line.split("[- ]", 3))
        .map(ends -> Long.parseLong(ends[1], 16) - Long.parseLong(ends[0], 16))
        .sorted()
        .toList();
  }
}
