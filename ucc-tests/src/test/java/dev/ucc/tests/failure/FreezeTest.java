package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.soak.SoakRankJob.await;
import static dev.ucc.tests.soak.SoakRankJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.Ranks;
import dev.ucc.tests.soak.SoakProcess;
import dev.ucc.tests.soak.SoakRank;
import dev.ucc.tests.soak.SoakRankJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process that is a rank of many jobs is stopped, and continued once they have all noticed. */
@Tag("long")
class FreezeTest {
  private static final String FROZEN = "does not answer, so it is frozen or cut off";

  @TempDir Path folder;
  private final SoakRank here = new SoakRank();
  private final List<SoakRankJob> jobs = new ArrayList<>();

  @Test
  void deadlinesNameTheFrozenRankAndAShorterPauseIsNoFailure() throws Exception {
    try (SoakProcess process = new SoakProcess()) {
      List<Ranks> places = List.of(here, process, here, here);
      List<SoakRankJob> hasty = new ArrayList<>();
      List<SoakRankJob> patient = new ArrayList<>();
      for (Layout layout : Layout.values()) {
        hasty.add(warm(new SoakRankJob(places).join(layout)));
        patient.add(warm(new SoakRankJob(places).join(layout)));
      }
      SoakRankJob chain = warm(new SoakRankJob(places).join(Layout.TCP));
      SoakRankJob frozenHolder = meet(List.of(process, here, here, here));
      SoakRankJob closingHolder = meet(places);
      process.freeze();

      List<CompletableFuture<Outcome>> late = new ArrayList<>();
      List<CompletableFuture<Outcome>> paused = new ArrayList<>();
      for (SoakRankJob job : patient) {
        paused.addAll(job.ask(job.all(), "sum", "300000", "2"));
      }
      for (SoakRankJob job : hasty) {
        succeed(job.ask(job.allBut(1), "timeout", "2000"));
        late.addAll(job.ask(job.allBut(1), "sum", "10", "1"));
      }
      chain.run(3, "timeout", "2000");
      var chained = List.of(chain.ask(2, "receive", "1", "1"), chain.ask(3, "receive", "2", "1"));
      var storeless = frozenHolder.ask(frozenHolder.allBut(0), "monitor", "500");
      var closing = closingHolder.ask(0, "close");
      closingHolder.run(2, "timeout", "4000");
      var afterClosing = closingHolder.ask(2, "receive", "1", "1");

      assertBlames(
          late,
          CollectiveTimeoutException.class,
          1,
          "allreduce #2 on world: timed out after 2 s: rank 1 has not arrived",
          FROZEN + "; its last known call is #1, allreduce of 300000 int32 with sum");
      for (Outcome outcome : await(chained)) {
        assertEquals(List.of(1, 2), outcome.ranks(), outcome::toString);
        assertSays(outcome.text(), "waiting for rank 2", "pid " + process.pid() + ") " + FROZEN);
      }
      assertBlames(storeless, CollectiveTimeoutException.class, 0, "holds the job's store");
      assertBlames(List.of(afterClosing), CollectiveTimeoutException.class, 1, FROZEN);
      assertBlames(List.of(closing), PeerFailedException.class, 1, "may not have got all");
      succeed(hasty.stream().map(job -> job.ask(0, "close")).toList());

      process.thaw();
      succeed(paused);
      for (SoakRankJob job : hasty) {
        assertBlames(List.of(job.ask(1, "sum", "10", "2")), CollectiveTimeoutException.class, 1);
      }
    } finally {
      jobs.forEach(SoakRankJob::close);
    }
  }

  private SoakRankJob meet(List<Ranks> places) throws IOException {
    SoakRankJob job = new SoakRankJob(places);
    succeed(job.startMeeting(Files.createTempDirectory(folder, ""), Layout.TCP::settings));
    return warm(job);
  }

  private SoakRankJob warm(SoakRankJob job) {
    jobs.add(job);
    job.run("sum", "300000", "1");
    return job;
  }
}
