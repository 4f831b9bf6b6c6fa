package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertHas;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.inArena;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.logOf;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static dev.ucc.tests.api.Jobs.served;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.ConfigException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tl.shm.ShmTransport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How settings steer a running job, and how it reports what it chose. */
class SelectionTest {
  /** Returns the key, such as {@code allreduce/tcp/ring}, under which a call is counted. */
  private static String serving(Team team, Collective call) {
    Map<String, Long> before = team.context().statistics().callsByAlgorithm();
    team.run(call);
    Map<String, Long> after = new HashMap<>(team.context().statistics().callsByAlgorithm());
    after.entrySet().removeAll(before.entrySet());
    return String.join(" and ", after.keySet());
  }

  private static Collective sumOf(int bytes) {
    return Collective.allreduce(Buffer.of(new byte[bytes]), SUM);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"all|shm", "tcp,shm|shm", "tcp|tcp", "^shm|tcp"})
  void theBestAllowedTransportServes(String allowed, String best) {
    on(allowed).runLocal(2, team -> assertHas(serving(team, sumOf(8)), "/" + best + "/"));
  }

  @Test
  void tuneChoosesByCollectiveSizeAndTeamSize() {
    on("all")
        .set("UCC_TL_SHM_TUNE", "ALLTOALL:0#allreduce:1k-inf:0#bcast:[2]:0#allgather:@bruck")
        .set("UCC_TL_TCP_TUNE", "allreduce:0-4k:@1#allreduce:4k-inf:@recursive_doubling")
        .runLocal(
            3,
            team -> {
              for (int pass = 0; pass < 2; pass++) {
                assertEquals("allreduce/shm/direct", serving(team, sumOf(1023)));
                assertEquals("allreduce/tcp/ring", serving(team, sumOf(1024)));
                assertEquals("allreduce/tcp/recursive_doubling", serving(team, sumOf(4096)));
              }
              assertEquals(
                  "ring", team.context().algorithms("tcp", CollectiveKind.ALLREDUCE).get(1));
              assertHas(serving(team, Collective.alltoall(ints(3), ints(3))), "/tcp/");
              assertHas(serving(team, Collective.allgather(ints(1), ints(3))), "/shm/bruck");
              Collective broadcast = Collective.broadcast(ints(1), 0);
              assertHas(serving(team, broadcast), "/shm/");
              Team part = team.split(team.rank() / 2, 0);
              assertHas(serving(part, broadcast), part.size() == 2 ? "/tcp/" : "/self/");
            });
  }

  @Test
  void aSectionOfTheFileAppliesToTheTeamsThatItMatches(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("ucc.conf"), "[team_size=2]\nUCC_TLS=tcp\n");
    Ucc.builder()
        .set("UCC_CONFIG_FILE", file.toString())
        .runLocal(
            4,
            world -> {
              assertHas(serving(world, sumOf(1)), "/shm/");
              assertHas(serving(world.split(world.rank() % 2, 0), sumOf(1)), "/tcp/");
            });
  }

  @Test
  void aCallThatNobodyServesGivesEachReasonAndLeavesTheTeamWhole(@TempDir Path folder) {
    on("all")
        .setByRank("UCC_TL_SHM_DIR", rank -> rank == 1 ? folder.resolve("absent").toString() : "")
        .set("UCC_TL_TCP_TUNE", "alltoall:0")
        .runLocal(
            2,
            team -> {
              Collective call = Collective.alltoall(ints(2), ints(2));
              for (Executable way :
                  List.<Executable>of(
                      () -> team.run(call),
                      () -> team.post(call).await(),
                      () -> team.prepare(call))) {
                assertHas(
                    assertThrows(UccException.class, way).getMessage(),
                    "alltoall: no transport can serve 8 bytes",
                    "shm: rank 1",
                    "absent is no writable folder",
                    "tcp: its score for this call is 0 (see UCC_TL_TCP_TUNE)");
              }
              assertHas(serving(team, sumOf(1)), "/tcp/");
            });
  }

  @Test
  void anUnservedCallTakesNoNumberHoweverItIsMade() {
    on("shm")
        .set("UCC_TL_SHM_TUNE", "alltoall:0")
        .runLocal(
            3,
            team -> {
              Collective call = Collective.alltoall(ints(3), ints(3));
              List<Executable> ways =
                  List.of(
                      () -> team.run(call),
                      () -> team.post(call).await(),
                      () -> team.prepare(call));
              assertThrows(UccException.class, ways.get(team.rank()));
              assertEquals(3, team.allreduce(1, ReduceOp.SUM));
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void initRunsOnceAtFirstUseOrAtCreation(String lazy) {
    Spy shm = new Spy(new ShmTransport());
    on("all")
        .transport(shm)
        .set("UCC_TL_SHM_LAZY_INIT", lazy)
        .set("UCC_TL_SHM_TUNE", "allreduce:0")
        .runLocal(
            2,
            team -> {
              assertWorks(team);
              assertEquals(lazy.equals("no"), shm.inits.contains(team.rank()));
              for (int i = 0; i < 2; i++) {
                assertHas(serving(team, Collective.barrier()), "/shm/");
              }
            });
    assertEquals(List.of(0, 1), shm.inits.stream().sorted().toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"yes", "no"})
  void whenInitFailsOnOneRankAllFallBack(String lazy) {
    Spy shm = new Spy(new ShmTransport(), 2);
    Consumer<Team> body =
        team -> {
          int[] values = pattern(team.rank(), 9);
          team.post(Collective.allreduce(Buffer.of(values), SUM));
          team.barrier();
          assertArrayEquals(patternSum(3, 9), values);
          served(team).forEach(key -> assertHas(key, "/tcp/"));
          Collective unserved = Collective.fanIn(0);
          assertHas(
              assertThrows(UccException.class, () -> team.run(unserved)).getMessage(),
              "shm: its init failed on rank 2",
              "the device is missing");
        };
    Ucc.Builder builder =
        on("all")
            .transport(shm)
            .set("UCC_TL_SHM_LAZY_INIT", lazy)
            .set("UCC_TL_TCP_TUNE", "fanin:0");
    List<String> log = logOf(() -> builder.runLocal(3, body));
    assertEquals(1, log.size(), log.toString());
    assertHas(log.getFirst(), "WARNING", "falls back from shm", "rank 2", "the device is missing");
    assertEquals(List.of(0, 1, 2), shm.closes.stream().sorted().toList());
  }

  @ParameterizedTest
  @CsvSource({
    "UCC_TLS,tcp",
    "UCC_TL_TCP_TUNE,alltoall:0",
    "UCC_TL_SHM_LAZY_INIT,no",
    "UCC_TL_HIER_TUNE,0"
  })
  void ranksWhoseSettingsDifferAreToldWhich(String name, String value) {
    Ucc.Builder builder = Ucc.builder().setByRank(name, rank -> rank == 2 ? value : "");
    Executable job = () -> builder.runLocal(3, _ -> fail("the job has started"));
    assertHas(assertThrows(ConfigException.class, job).getMessage(), name, "rank 0", "rank 2");
  }

  @Test
  void ranksMayDifferInSpellingAndInOtherSettings() {
    on("all")
        .setByRank("UCC_TL_SHM_TUNE", rank -> rank == 0 ? "bcast:0-4k:0" : "0:0-4096:broadcast")
        .setByRank("UCC_TIMEOUT", rank -> 40 + rank + "s")
        .setByRank("UCC_TL_SHM_READ_PEERS", rank -> rank == 0 ? "yes" : "no")
        .runLocal(
            2,
            team -> {
              Buffer buffer = inArena(Arena.ofAuto(), pattern(team.rank(), LARGE));
              team.broadcast(buffer, 1);
              assertArrayEquals(pattern(1, LARGE), contents(buffer));
            });
  }

  @Test
  void anUnknownNameIsWarnedOfOnceInAJob() {
    List<String> log = logOf(() -> on("shm").set("UCC_TIMEOUTS", "1s").runLocal(3, Team::barrier));
    assertEquals(1, log.size(), log.toString());
    assertTrue(log.getFirst().matches("WARNING .*UCC_TIMEOUTS.*UCC_TIMEOUT\\b.*"), log.getFirst());
  }

  private static void twoCalls(Team team) {
    team.run(sumOf(96));
    team.post(Collective.barrier()).await();
  }

  @Test
  void theTraceHasALineForEachCall() {
    Ucc.Builder builder = on("tcp").setByRank("UCC_COLL_TRACE", rank -> rank == 1 ? "info" : "off");
    assertEquals(
        List.of(
            "INFO allreduce #1 on world, rank 1 of 2: 96 bytes, allreduce of 96 int8 with sum, by tcp/recursive_doubling",
            "INFO barrier #2 on world, rank 1 of 2: 0 bytes, barrier, by tcp/dissemination"),
        logOf(() -> builder.runLocal(2, SelectionTest::twoCalls)));
  }

  @Test
  void eachCallIsAFlightRecorderEvent(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("calls.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("dev.ucc.Collective");
      recording.start();
      on("shm").runLocal(2, SelectionTest::twoCalls);
      recording.stop();
      recording.dump(file);
    }
    List<String> fields =
        List.of("team", "rank", "number", "collective", "bytes", "transport", "algorithm");
    assertEquals(
        List.of(
            "[world, 0, 1, allreduce, 96, shm, direct]",
            "[world, 0, 2, barrier, 0, shm, direct]",
            "[world, 1, 1, allreduce, 96, shm, direct]",
            "[world, 1, 2, barrier, 0, shm, direct]"),
        RecordingFile.readAllEvents(file).stream()
            .map(event -> fields.stream().<Object>map(event::getValue).toList().toString())
            .sorted()
            .toList());
  }
}
