package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Members that die, hang or come too late, as threads under {@code runLocal}. */
class MissingMemberTest {
  @Test
  void belowTheMinimumTheSurvivorWaitsAndLosesNothing() {
    List<Long> sums =
        Ucc.builder()
            .callLocal(
                2,
                world -> {
                  if (world.rank() == 1) {
                    Counter first = new Counter();
                    Manager manager = first.builder().minReplicas(2).build();
                    first.train(manager, 10);
                    manager.kill();
                  }
                  Counter counter = new Counter();
                  try (Manager manager =
                      counter.builder().minReplicas(2).maxConsecutiveFailures(3).build()) {
                    counter.train(manager, 20);
                  }
                  return counter.sum;
                });
    assertEquals(List.of(40L, 40L), sums);
  }

  @Test
  void thatWaitEndsAtTheTimeoutWithACheckpoint(@TempDir Path folder) {
    try (ThreadJob job = new ThreadJob(0)) {
      job.add(
          builder ->
              builder.minReplicas(2).timeout(Duration.ofSeconds(3)).checkpoints(folder, 100));
      job.add();
      job.commitStep();
      job.replicas.removeLast().manager.close();
      Manager survivor = job.replicas.getFirst().manager;
      survivor.startQuorum();
      assertSays("minReplicas of 2", assertThrows(UccException.class, survivor::shouldCommit));
    }
    assertTrue(Files.exists(folder.resolve("step-0000000001.checkpoint")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneThatReturnsAfterTheEndRunsNothingAfterItsLoop(boolean joinsBeforeTheEnd) {
    CompletableFuture<Void> lastStep = new CompletableFuture<>();
    CompletableFuture<Void> joined = new CompletableFuture<>();
    List<Long> sums =
        Ucc.builder()
            .callLocal(
                2,
                world -> {
                  Counter counter = new Counter();
                  if (world.rank() == 1) {
                    Manager manager = counter.builder().build();
                    counter.train(manager, 8);
                    manager.kill();
                    lastStep.join();
                  }
                  try (Manager manager = counter.builder().build()) {
                    if (world.rank() == 1) {
                      joined.complete(null);
                    }
                    counter.train(manager, 10);
                    if (joinsBeforeTheEnd) {
                      lastStep.complete(null);
                      joined.join();
                    }
                  }
                  lastStep.complete(null);
                  return counter.sum;
                });
    assertEquals(Arrays.asList(18L, null), sums);
  }

  @Test
  void withAllKilledAndNoCheckpointTheJobFails() {
    Consumer<Team> body =
        world -> {
          for (int life = 1; life <= 2; life++) {
            Counter counter = new Counter();
            Manager manager = counter.builder().build();
            try {
              counter.train(manager, 5L * life);
            } finally {
              manager.kill();
            }
            world.barrier();
          }
        };
    assertSays(
        "state of step 5 is lost", assertThrows(UccException.class, () -> Ucc.runLocal(2, body)));
  }

  @Test
  void aProgramMayRunOneJobAfterAnother() {
    try (Warnings warnings = new Warnings()) {
      Ucc.runLocal(
          2,
          _ -> {
            for (int job = 0; job < 2; job++) {
              Counter counter = new Counter();
              try (Manager manager = counter.builder().build()) {
                counter.train(manager, 5);
              }
              assertEquals(10, counter.sum);
            }
          });
      warnings.assertSaid("goes back to step 0");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void oneThatHangsIsLeftOutWithItsStackAndMayStillReturn(boolean inAStep) {
    try (Warnings warnings = new Warnings();
        ThreadJob job = new ThreadJob(0)) {
      job.add(builder -> builder.expectedMembers(2));
      job.add(builder -> builder.timeout(Duration.ofSeconds(2)));
      job.commitStep();
      Manager healthy = job.replicas.getFirst().manager;
      Manager hanging = job.replicas.getLast().manager;
      hanging.startQuorum();
      healthy.startQuorum();
      if (!inAStep) {
        job.each(replica -> ThreadJob.assertCommits(replica.manager));
        healthy.startQuorum();
      }
      healthy.team().barrier();
      if (inAStep) {
        assertFalse(healthy.shouldCommit());
        healthy.startQuorum();
      }
      assertEquals(1, healthy.members());
      ThreadJob.assertCommits(healthy);
      if (inAStep) {
        assertFalse(hanging.shouldCommit());
      }
      job.commitStep();
      warnings.assertSaid("MissingMemberTest.oneThatHangs");
    }
  }
}
