package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.assertHas;
import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static dev.ucc.tests.api.Jobs.placed;
import static dev.ucc.tests.api.Jobs.served;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.tl.shm.ShmTransport;
import dev.ucc.tl.tcp.TcpTransport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Teams that span hosts, with several ranks on some. Each letter of a placement is a rank's host.
 */
class HierarchyTest {
  private static final int MIB = 1 << 20;

  @ParameterizedTest
  @ValueSource(strings = {"aabb", "ababa", "abbbc", "cabcacb"})
  void theHierarchyGivesTheRightValues(String hosts) {
    int size = hosts.length();
    placed(hosts)
        .runLocal(
            size,
            team -> {
              for (int count : new int[] {0, 3, 150_001}) {
                reduceAndBroadcast(team, count);
                int[] all = new int[count * size];
                team.allgather(Buffer.of(pattern(team.rank(), count)), Buffer.of(all));
                for (int rank = 0; rank < size; rank++) {
                  assertArrayEquals(
                      pattern(rank, count),
                      Arrays.copyOfRange(all, rank * count, (rank + 1) * count));
                }
              }
              team.barrier();
              served(team).forEach(key -> assertHas(key, "/hier/"));
            });
  }

  private static void reduceAndBroadcast(Team team, int count) {
    int[] sum = patternSum(team.size(), count);
    int[] values = pattern(team.rank(), count);
    team.allreduce(Buffer.of(values), SUM);
    assertArrayEquals(sum, values);
    for (int root = 0; root < team.size(); root += count > 3 ? team.size() - 1 : 1) {
      boolean isRoot = team.rank() == root;
      values = pattern(team.rank(), count);
      team.reduce(Buffer.of(values), isRoot ? Buffer.of(values) : null, SUM, root);
      assertArrayEquals(isRoot ? sum : pattern(team.rank(), count), values);
      team.broadcast(Buffer.of(values), root);
      assertArrayEquals(sum, values);
    }
  }

  @Test
  void thePromisesAboutNumbersHold() {
    // Each element is a number and ten to the power of its length, and they are written in a row.
    ReduceOp concatenation =
        ReduceOp.of(
            "concatenation",
            false,
            (left, right) -> {
              int[] a = contents(left);
              int[] b = contents(right);
              int[] joined = {a[0] * b[1] + b[0], a[1] * b[1]};
              right.segment().copyFrom(MemorySegment.ofArray(joined));
            });
    Function<Team, float[]> body =
        team -> {
          short[] half = {Float.floatToFloat16(60_000)};
          team.allreduce(Buffer.of(half).as(DataType.FLOAT16), ReduceOp.AVG);
          assertEquals(60_000, Float.float16ToFloat(half[0]));
          assertEquals(Double.NaN, team.allreduce(team.rank() == 3 ? Double.NaN : 1, ReduceOp.MAX));
          int[] digits = {team.rank() + 1, 10};
          team.allreduce(Buffer.of(digits).as(DataType.of("digits", 8)), concatenation);
          assertEquals(12_345, digits[0]);
          assertEquals(
              Set.of("allreduce/hier/leader_doubling", "allreduce/hier/recursive_doubling"),
              served(team));
          Random random = new Random(team.rank());
          float[] values = new float[100_000];
          for (int i = 0; i < values.length; i++) {
            values[i] = (float) Math.scalb(random.nextGaussian(), random.nextInt(20));
          }
          team.allreduce(Buffer.of(values), SUM);
          return values;
        };
    List<float[]> results = new ArrayList<>(placed("abacb").callLocal(5, body));
    results.addAll(placed("abacb").callLocal(5, body));
    results.forEach(values -> assertArrayEquals(results.getFirst(), values));
  }

  /** Returns the MiB that cross hosts in an allreduce, broadcast, reduce and allgather of 1 MiB. */
  private static double[] crossing(Ucc.Builder builder, int size) {
    CyclicBarrier still = new CyclicBarrier(size);
    List<long[]> byRank =
        builder.callLocal(
            size,
            team -> {
              Buffer all = Buffer.of(new byte[MIB]);
              int block = MIB / size;
              List<Collective> calls =
                  List.of(
                      Collective.allreduce(all.as(DataType.FLOAT32), SUM),
                      Collective.broadcast(all, 0),
                      Collective.reduce(ints(MIB / 4), ints(MIB / 4), SUM, 0),
                      Collective.allgather(
                          Buffer.of(new byte[block]), all.slice(0, (long) block * size)));
              long[] sent = new long[calls.size() + 1];
              for (int i = 0; i < calls.size(); i++) {
                team.run(calls.get(i));
                sent[i + 1] = team.context().statistics().bytesSentAcrossHosts();
                assertDoesNotThrow(() -> still.await());
              }
              return sent;
            });
    return IntStream.range(0, 4)
        .mapToDouble(
            i -> byRank.stream().mapToLong(sent -> sent[i + 1] - sent[i]).sum() / (double) MIB)
        .toArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"aaaabbbb", "abababab", "abcabaab"})
  void eachHostTakesInTheDataOnce(String hosts) {
    double others = hosts.chars().distinct().count() - 1.0;
    double[] layered = crossing(placed(hosts), hosts.length());
    Ucc.Builder plain = placed(hosts).set("UCC_TL_HIER_TUNE", "0");
    plain.set("UCC_TL_TCP_TUNE", "allreduce,allgather:@ring#broadcast,reduce:@tree");
    double[] flat = crossing(plain, hosts.length());
    assertArrayEquals(new double[] {2 * others, others, others, others}, layered, 0.01);
    assertTrue(flat[0] > 1.5 * layered[0] && flat[3] > 1.5 * layered[3], Arrays.toString(flat));
  }

  @Test
  void sharedMemoryCarriesWhatStaysOnAHostAndTcpTheRest() {
    String hosts = "abaab";
    Spy shm = new Spy(new ShmTransport());
    Spy tcp = new Spy(new TcpTransport());
    placed(hosts)
        .transport(shm)
        .transport(tcp)
        .runLocal(
            hosts.length(),
            team -> {
              reduceAndBroadcast(team, 3);
              team.alltoall(ints(team.size()), ints(team.size()));
            });
    for (int a = 0; a < hosts.length(); a++) {
      for (int b = 0; b < hosts.length(); b++) {
        boolean near = hosts.charAt(a) == hosts.charAt(b);
        assertEquals(near && a != b, shm.links.contains(List.of(a, b)), a + " to " + b);
        assertEquals(!near, tcp.links.contains(List.of(a, b)), a + " to " + b);
      }
    }
  }

  @Test
  void oneRankAHostNeedsNoHierarchy() {
    placed("abc")
        .runLocal(
            3,
            team -> {
              team.barrier();
              assertEquals(Set.of("barrier/tcp/dissemination"), served(team));
            });
  }
}
