package dev.ucc.tests.api;

import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.on;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Codec;
import dev.ucc.Halo;
import dev.ucc.ObjectTeam;
import dev.ucc.Received;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.testing.Subprocess;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Byte arrays of any length, objects, and halos. */
class ObjectsTest {
  private static String text(int from, int to) {
    return "\u00e9".repeat(from == 2 ? 100_000 : from * to);
  }

  @OnEachTransport
  void objectsOfAnyLengthGoThroughEveryCall(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              int rank = team.rank();
              ObjectTeam<String> texts = team.objects(Codec.strings());
              List<String> outgoing = IntStream.range(0, 3).mapToObj(to -> text(rank, to)).toList();
              List<String> incoming =
                  IntStream.range(0, 3).mapToObj(from -> text(from, rank)).toList();
              assertEquals(incoming, texts.alltoall(outgoing));
              assertEquals(text(1, rank), texts.scatter(rank == 1 ? outgoing : null, 1));
              assertEquals(rank == 1 ? incoming : List.of(), texts.gather(text(rank, 1), 1));
              assertEquals(List.of("", "1", "22"), texts.allgather(("" + rank).repeat(rank)));
              assertEquals("x", texts.broadcast(rank == 2 ? "x" : null, 2));
              if (rank == 2) {
                texts.send(text(2, 0), 0, 5);
              } else if (rank == 0) {
                assertEquals(
                    new Received<>(2, 5, text(2, 0)), texts.receive(Team.ANY_SOURCE, Team.ANY_TAG));
              }
              assertRefused(
                  () -> texts.alltoall(List.of("a")), "alltoallBytes", "each of the 3 ranks");
            });
  }

  @Test
  void threadsThatReceiveAtOnceEachGetWholeMessages() {
    int each = 500;
    on("shm")
        .runLocal(
            2,
            team -> {
              if (team.rank() == 0) {
                for (int length = 0; length < 4 * each; length++) {
                  team.sendBytes(new byte[length], 1, 0);
                }
                return;
              }
              Set<Integer> lengths = ConcurrentHashMap.newKeySet();
              Jobs.together(
                  Thread.ofPlatform(),
                  4,
                  _ ->
                      IntStream.range(0, each)
                          .forEach(_ -> lengths.add(team.receiveBytes(0, 0).value().length)));
              assertEquals(4 * each, lengths.size());
            });
  }

  @Test
  void serialisationRefusesWhatIsTooDeepOrDamaged() {
    Codec<Object> codec = Codec.serialized(Object.class);
    Object nested = "end";
    for (int depth = 0; depth < 1001; depth++) {
      nested = new Object[] {nested};
    }
    byte[] deep = codec.encode(nested);
    assertTrue(
        assertThrows(UccException.class, () -> codec.decode(deep))
            .getMessage()
            .contains("over 1000 deep"));
    byte[] array = codec.encode(new long[0]);
    array[array.length - 4] = 0x7F;
    assertTrue(
        assertThrows(UccException.class, () -> codec.decode(array))
            .getMessage()
            .contains("claim an array"));
    assertThrows(UccException.class, () -> Codec.serialized(String.class).decode(codec.encode(1)));

    Map<String, List<Integer>> value = new HashMap<>(Map.of("a", new ArrayList<>(List.of(1, 2))));
    byte[] sound = codec.encode(value);
    assertEquals(value, codec.decode(sound));
    Random random = new Random(1);
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
      byte[] damaged = sound.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      try {
        var _ = codec.decode(damaged);
      } catch (UccException _) {
        refused++;
      }
    }
    assertTrue(refused > 1000, "only " + refused);
  }

  /** Decodes under a filter that the command line gives the JVM. */
  static final class Filtered {
    public static void main(String[] args) {
      Codec<Object> codec = Codec.serialized(Object.class);
      System.out.print(codec.decode(codec.encode(1)) + " ");
      try {
        System.out.print(codec.decode(codec.encode(new ArrayList<>())));
      } catch (UccException e) {
        System.out.print(e.getMessage());
      }
    }
  }

  @Test
  void serialisationObeysTheJvmsFilter() {
    String output =
        Subprocess.output(
            Subprocess.java(List.of("-Djdk.serialFilter=!java.util.ArrayList"), Filtered.class));
    assertTrue(output.matches("1 cannot deserialise.*REJECTED"), output);
  }

  /** Each cell holds its place in the whole grid, which wraps around in the last two dimensions. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aHaloGetsTheNeighboursCellsAndCorners(int width) {
    int[] ranks = {2, 1, 3};
    int[] own = {2, 3, 4};
    int[] shape = IntStream.of(own).map(length -> length + 2 * width).toArray();
    on("shm")
        .runLocal(
            6,
            team -> {
              int[] expected = new int[shape[0] * shape[1] * shape[2]];
              int[] block = new int[expected.length];
              for (int i = 0; i < block.length; i++) {
                int x = i / (shape[1] * shape[2]) - width;
                int y = i / shape[2] % shape[1] - width;
                int z = i % shape[2] - width;
                int wholeX = team.rank() / 3 * own[0] + x;
                int place =
                    1
                        + 10_000 * wholeX
                        + 100 * Math.floorMod(y, 3)
                        + Math.floorMod(team.rank() % 3 * own[2] + z, 12);
                expected[i] = (wholeX < 0 || wholeX >= 4) ? 0 : place;
                boolean inside =
                    x >= 0 && x < own[0] && y >= 0 && y < own[1] && z >= 0 && z < own[2];
                block[i] = inside ? place : 0;
              }
              boolean[] periodic = {false, true, true};
              try (Halo halo = Halo.of(team, Buffer.of(block), shape, width, ranks, periodic)) {
                halo.exchange();
              }
              assertArrayEquals(expected, block);
              assertRefused(
                  () -> Halo.of(team, Buffer.of(block), shape, width, own, periodic),
                  "Halo.of",
                  "team of 6");
            });
  }
}
