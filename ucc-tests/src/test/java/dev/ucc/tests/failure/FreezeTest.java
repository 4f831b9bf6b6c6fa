package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertBlames;
import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.soak.PuppetJob.await;
import static dev.ucc.tests.soak.PuppetJob.succeed;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.tests.soak.Layout;
import dev.ucc.tests.soak.Outcome;
import dev.ucc.tests.soak.Puppet;
import dev.ucc.tests.soak.PuppetJob;
import dev.ucc.tests.soak.PuppetProcess;
import dev.ucc.tests.soak.Ranks;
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
  private final Puppet here = new Puppet();
  private final List<PuppetJob> jobs = new ArrayList<>();

  @Test
  void deadlinesNameTheFrozenRankAndAShorterPauseIsNoFailure() throws Exception {
    try (PuppetProcess process = new PuppetProcess()) {
      List<Ranks> places = List.of(here, process, here, here);
      List<PuppetJob> hasty = new ArrayList<>();
      List<PuppetJob> patient = new ArrayList<>();
      for (Layout layout : Layout.values()) {
        hasty.add(warm(new PuppetJob(places).join(layout)));
        patient.add(warm(new PuppetJob(places).join(layout)));
      }
      PuppetJob chain = warm(new PuppetJob(places).join(Layout.TCP));
      PuppetJob frozenHolder = meet(List.of(process, here, here, here));
      PuppetJob closingHolder = meet(places);
      process.freeze();

      List<CompletableFuture<Outcome>> late = new ArrayList<>();
      List<CompletableFuture<Outcome>> paused = new ArrayList<>();
      for (PuppetJob job : patient) {
        paused.addAll(job.ask(job.all(), "sum", "300000", "2"));
      }
      for (PuppetJob job : hasty) {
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
      for (PuppetJob job : hasty) {
        assertBlames(List.of(job.ask(1, "sum", "10", "2")), CollectiveTimeoutException.class, 1);
      }
    } finally {
      jobs.forEach(PuppetJob::close);
    }
  }

  private PuppetJob meet(List<Ranks> places) throws IOException {
    PuppetJob job = new PuppetJob(places);
    succeed(job.startMeeting(Files.createTempDirectory(folder, ""), Layout.TCP::settings));
    return warm(job);
  }

  private PuppetJob warm(PuppetJob job) {
    jobs.add(job);
    job.run("sum", "300000", "1");
    return job;
  }
}
