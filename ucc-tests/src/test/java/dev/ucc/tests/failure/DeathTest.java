package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.until;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.PeerFailedException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.Ranks;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A process that is a rank of many jobs ends, with each job at another point. */
class DeathTest {
  private static final String DIED = "died, or exited without closing";

  @TempDir Path folder;
  private final SoakRank here = new SoakRank();

  /** Brings a job to its point, and returns the checks for after the death. */
  private interface Scene {
    Runnable prepare(SoakRankJob job, int victim) throws Exception;
  }

  @TestFactory
  Stream<DynamicTest> killedRank() throws Exception {
    Map<String, Scene> scenes = new LinkedHashMap<>();
    scenes.put("before a call", DeathTest::beforeACall);
    scenes.put("during lazy init", DeathTest::duringLazyInit);
    scenes.put("awaited though it never sent", DeathTest::neverSent);
    scenes.put(
        "while a team is made",
        (job, victim) -> blamed(job.ask(job.allBut(victim), "duplicate"), victim));
    scenes.put("in a large call", DeathTest::inALargeCall);
    scenes.put(
        "polled for",
        (job, victim) -> blamed(job.ask(job.allBut(victim), "poll", "" + victim), victim));
    Map<String, Executable> checks = new LinkedHashMap<>();
    try (SoakProcess process = new SoakProcess()) {
      for (var scene : scenes.entrySet()) {
        for (Layout layout : Layout.values()) {
          int victim = checks.size() % 4;
          SoakRankJob job = new SoakRankJob(places(process, victim)).join(layout);
          Runnable check = scene.getValue().prepare(job, victim);
          checks.put(
              "rank " + victim + " " + scene.getKey() + " on " + layout,
              () -> {
                try (job) {
                  check.run();
                  assertBlames(
                      job.ask(job.allBut(victim), "barrier"), PeerFailedException.class, victim);
                  String[] others = {"subteam", "0", "1", "2", "3"};
                  var command = Arrays.stream(others).filter(word -> !word.equals("" + victim));
                  succeed(job.ask(job.allBut(victim), command.toArray(String[]::new)));
                }
              });
        }
      }
    }
    Cases cases = new Cases();
    checks.forEach(cases::add);
    return cases.tests();
  }

  private List<Ranks> places(SoakProcess process, int victim) {
    List<Ranks> places = new ArrayList<>(Collections.nCopies(4, here));
    places.set(victim, process);
    return places;
  }

  private static Runnable blamed(List<CompletableFuture<Outcome>> calls, int victim) {
    return () -> {
      assertBlames(calls, PeerFailedException.class, victim, "rank " + victim + " (");
      // A kernel resets the connection of a killed process that had not read all of it.
      for (Outcome outcome : SoakRankJob.await(calls)) {
        assertTrue(
            outcome.text().contains(DIED) || outcome.text().contains("it was killed"),
            outcome::toString);
      }
    };
  }

  private static Runnable beforeACall(SoakRankJob job, int victim) {
    job.run("sum", "10", "1");
    return () -> blamed(job.ask(job.allBut(victim), "sum", "10", "1"), victim).run();
  }

  private static Runnable duringLazyInit(SoakRankJob job, int victim) {
    return blamed(job.ask(job.allBut(victim), "sum", "10", "1"), victim);
  }

  private static Runnable neverSent(SoakRankJob job, int victim) {
    return blamed(job.ask(job.allBut(victim), "receive", "" + victim, "1"), victim);
  }

  private static Runnable inALargeCall(SoakRankJob job, int victim) throws InterruptedException {
    var calls = job.ask(job.all(), "sum", "2000000", "1000000");
    until(() -> !job.run(victim, "count").equals("0"));
    return blamed(job.allBut(victim).stream().map(calls::get).toList(), victim);
  }

  @Test
  void rankZeroExitsWithoutClosing() throws Exception {
    try (SoakProcess process = new SoakProcess();
        SoakRankJob launched = new SoakRankJob(places(process, 0)).join(Layout.HIERARCHY);
        SoakRankJob holding = new SoakRankJob(places(process, 0));
        SoakRankJob bystanding = new SoakRankJob(places(process, 3))) {
      succeed(holding.startMeeting(Files.createTempDirectory(folder, ""), Layout.TCP::settings));
      succeed(bystanding.startMeeting(Files.createTempDirectory(folder, ""), Layout.SHM::settings));
      holding.run("barrier");
      var inLaunched = launched.ask(launched.allBut(0), "barrier");
      var inHolding = holding.ask(holding.allBut(0), "barrier");
      var inBystanding = bystanding.ask(bystanding.allBut(3), "barrier");
      assertEquals(Outcome.GONE, launched.ask(0, "exit").get().type());
      blamed(inLaunched, 0).run();
      blamed(inBystanding, 3).run();
      assertBlames(
          inHolding, PeerFailedException.class, 0, "which holds the job's store, was lost");
    }
  }

  @Test
  void lostLauncherFailsEveryRank() {
    try (SoakRankJob job = new SoakRankJob(Collections.nCopies(3, here)).join(Layout.SHM)) {
      job.run("barrier");
      var calls = job.ask(job.allBut(0), "barrier");
      job.store().close();
      assertBlames(calls, PeerFailedException.class, -1, "the launcher, which holds");
    }
  }
}
