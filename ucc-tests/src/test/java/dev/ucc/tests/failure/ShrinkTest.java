package dev.ucc.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.tests.launch.Processes;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShrinkTest extends Processes {
  private static List<Integer> worldRanks(Team team) {
    int[] all = new int[team.size()];
    team.allgather(Buffer.of(new int[] {team.worldRank(team.rank())}), Buffer.of(all));
    return IntStream.of(all).boxed().toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void thoseThatCallGetAWorkingTeamInTheOldOrder(String transport) {
    Ucc.builder()
        .set("UCC_TLS", transport)
        .runLocal(
            5,
            world -> {
              Team team = world.split(0, -world.rank());
              team.allreduce(Buffer.of(new int[100_000]), ReduceOp.SUM);
              world.barrier();
              if (world.rank() == 2) {
                team.abort("it gives up");
                team.close();
                return;
              }
              assertThrows(UccException.class, team::barrier);
              try (Team rest = team.shrink()) {
                assertEquals(List.of(4, 3, 1, 0), worldRanks(rest));
              }
              assertThrows(IllegalStateException.class, team::shrink);
            });
  }

  @Test
  void aSoundTeamKeepsAllItsMembers() {
    for (int ranks = 1; ranks <= 3; ranks++) {
      Ucc.runLocal(ranks, world -> assertEquals(world.size(), worldRanks(world.shrink()).size()));
    }
  }

  @Test
  void oneThatComesAfterTheTimeoutIsToldThatItWasLeftOut() {
    CompletableFuture<Void> shrunk = new CompletableFuture<>();
    Ucc.runLocal(
        2,
        world -> {
          world.setTimeout(Duration.ofMillis(300));
          if (world.rank() == 1) {
            assertEquals(List.of(1), worldRanks(world.shrink()));
            shrunk.complete(null);
          } else {
            shrunk.join();
            String text = assertThrows(UccException.class, world::shrink).getMessage();
            assertTrue(text.contains("gone on without it"), text);
          }
        });
  }

  /** Rank 0 dies in a call, rank 3 before it shrinks, and rank 1 while it does. */
  static final class Dying {
    static void main() {
      try (Context context = Ucc.init()) {
        Team team = context.world();
        int rank = team.rank();
        for (int done = 0; done < 200; ) {
          try {
            done = (int) team.allreduce((long) done, ReduceOp.MIN) + 1;
            if (rank == 0 && done == 10) {
              Runtime.getRuntime().halt(9);
            }
            if (team.size() > 2 && done > 10) {
              done--;
            }
          } catch (PeerFailedException _) {
            if (rank == 3) {
              Runtime.getRuntime().halt(8);
            } else if (rank == 1) {
              Thread.ofPlatform().start(() -> Runtime.getRuntime().halt(7));
            }
            team = team.shrink();
          }
        }
        IO.println(worldRanks(team));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"shm, --tag-output", "tcp, --keep-going"})
  @Tag("long")
  void survivorsOfSeveralDeathsAgreeAndTheJobSucceeds(String transport, String option)
      throws Exception {
    Outcome job = run(uccrun(5, option, "-x", "UCC_TLS=" + transport, Dying.class.getName()));
    assertEquals(0, job.status(), job::toString);
    assertEquals(
        2, job.out().stream().filter(line -> line.endsWith("[2, 4]")).count(), job::toString);
    assertTrue(job.err().contains("to do without ranks 0, 1, 3"), job::toString);
  }
}
