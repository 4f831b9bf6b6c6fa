package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.DataType;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.kit.cases.BufferUse.Flow;
import dev.ucc.kit.cases.Case;
import dev.ucc.kit.cases.Findings;
import dev.ucc.kit.cases.Rule;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.function.Executable;

/** Checks that a failure gives the right exception on every rank, and harms nothing else. */
final class FailureRules {
  private static final int LONG_COUNT = 1_000_000;
  private static final int FAR_AHEAD = 10_000;

  private FailureRules() {}

  static void closedPeerIsNamed(Subject subject) {
    for (boolean connected : List.of(false, true)) {
      subject
          .job()
          .runLocal(
              3,
              team -> {
                if (connected) {
                  SampleSum.sum(subject, team, 5);
                }
                if (team.rank() == 1) {
                  team.context().close();
                } else {
                  assertBlames(1, () -> SampleSum.sum(subject, team, LONG_COUNT));
                }
              });
    }
  }

  private static void assertBlames(int rank, Executable call) {
    PeerFailedException failure = assertThrows(PeerFailedException.class, call);
    assertEquals(rank, failure.failedRank(), failure.getMessage());
  }

  /** Rank 2 dies while the others are in a long call, and then, with links, while they listen. */
  static void deadPeerIsNamed(Subject subject) {
    CuttableTransport announced = new CuttableTransport(subject.provider(), 2);
    surviveDeath(
        subject,
        announced,
        world -> {
          try (SampleSum probe = new SampleSum(subject, world, LONG_COUNT, 0)) {
            Request request = probe.post();
            assertFalse(request.await(Duration.ofMillis(20)), "a sum completed without a rank");
            if (world.rank() == 0) {
              announced.announce();
            }
            request.await();
          }
        });
    if (subject.provider().offersLinks()) {
      CuttableTransport silent = new CuttableTransport(subject.provider(), 2);
      surviveDeath(
          subject,
          silent,
          world -> {
            silent.pull();
            world.receive(Buffer.of(new int[1]), 2, 0);
          });
    }
  }

  private static void surviveDeath(
      Subject subject, CuttableTransport plug, Consumer<Team> doomedCall) {
    ThreadBarrier meeting = new ThreadBarrier(3);
    subject
        .job(plug)
        .runLocal(
            3,
            world -> {
              Team rest = world.split(world.rank() / 2, 0);
              SampleSum.sum(subject, world, 5);
              Buffer none = Buffer.of(new byte[0]);
              world.sendReceive(none, (world.rank() + 1) % 3, 1, none, Team.ANY_SOURCE, 1);
              meeting.meet();
              if (world.rank() < 2) {
                assertBlames(2, () -> doomedCall.accept(world));
                assertBlames(2, world::barrier);
                SampleSum.sum(subject, rest, LONG_COUNT);
              }
              meeting.meet();
            });
  }

  /** On every algorithm, rank 1 gives another type, count or operator than rank 0. */
  static void mismatchIsFound(Subject subject) {
    for (ForcedAlgorithm forcing : subject.forcings(List.of(List.of(0, 0)))) {
      forcing.job().runLocal(2, world -> disagreeOnAll(forcing, world));
    }
  }

  private static void disagreeOnAll(ForcedAlgorithm forcing, Team world) {
    for (BufferUse form : forcing.forms()) {
      ReduceOp op = form.reduces() ? ReduceOp.SUM : null;
      Case usual = Case.plain(form, DataType.INT32, op, 5, 2);
      if (form.flow != Flow.NONE && forcing.accepts(usual)) {
        disagree(forcing, world, usual, Case.plain(form, DataType.FLOAT32, op, 5, 2));
        if (!form.isVariable()) {
          disagree(forcing, world, usual, Case.plain(form, DataType.INT32, op, 0, 2));
        }
        if (form.reduces()) {
          disagree(forcing, world, usual, Case.plain(form, DataType.INT32, ReduceOp.MAX, 5, 2));
        }
      }
    }
  }

  private static void disagree(ForcedAlgorithm forcing, Team world, Case usual, Case odd) {
    List<MemoryKind> memory = forcing.subject().memory().subList(0, 1);
    Findings findings = new Findings();
    try (Team team = world.duplicate();
        CaseRunner player = new CaseRunner(team, memory, findings, forcing::describe)) {
      assertThrows(
          CollectiveMismatchException.class,
          () -> {
            player.play(team.rank() == 0 ? usual : odd, 0, false);
            team.barrier(); // A rank that only gives may learn in its next call.
          },
          forcing.describe(usual.form()) + ": " + usual + ", against " + odd);
      findings.assertNone(Rule.RESULTS);
    }
  }

  static void abortEndsCalls(Subject subject) {
    for (ForcedAlgorithm forcing : subject.forcings(List.of(List.of(0, 0, 0)))) {
      ThreadBarrier meeting = new ThreadBarrier(3);
      forcing.job().runLocal(3, world -> abortUnderACall(subject, world, meeting));
    }
  }

  private static void abortUnderACall(Subject subject, Team world, ThreadBarrier meeting) {
    try (Team team = world.duplicate();
        SampleSum probe = new SampleSum(subject, team, LONG_COUNT, 0)) {
      SampleSum.sum(subject, team, LONG_COUNT);
      Request request = team.rank() < 2 ? probe.post() : null;
      meeting.meet();
      if (team.rank() == 0) {
        CompletableFuture.runAsync(() -> team.abort("the kit says stop")).join();
      }
      Executable call = request == null ? () -> team.run(probe.call()) : request::await;
      if (request != null) {
        assertAborted(call);
      }
      int[] atFailure = probe.read();
      meeting.meet();
      assertAborted(call);
      int[] settled = request == null ? probe.read() : atFailure;
      SampleSum.sum(subject, world, LONG_COUNT);
      assertArrayEquals(settled, probe.read(), "a buffer changed after its call had failed");
    }
  }

  private static void assertAborted(Executable call) {
    String message = String.valueOf(assertThrows(UccException.class, call).getMessage());
    assertTrue(message.contains("the kit says stop"), message);
  }

  static void closedArenaFailsTheCall(Subject subject) {
    for (ForcedAlgorithm forcing : subject.forcings(List.of(List.of(0, 0)))) {
      ThreadBarrier meeting = new ThreadBarrier(2);
      forcing.job().runLocal(2, world -> freeUnderACall(subject, world, meeting));
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // Closing it early is the test.
  private static void freeUnderACall(Subject subject, Team world, ThreadBarrier meeting) {
    try (Team team = world.duplicate()) {
      Arena arena = team.rank() == 0 ? Arena.ofShared() : Arena.ofAuto();
      Buffer buffer = Buffer.of(arena.allocate(4L * LONG_COUNT), DataType.INT32);
      Collective sum = Collective.allreduce(buffer, ReduceOp.SUM);
      team.run(sum);
      if (team.rank() == 0) {
        Request request = team.post(sum);
        closeWhenUnused(arena, subject.patience());
        meeting.meet();
        assertThrows(UccException.class, request::await);
      } else {
        meeting.meet();
        assertThrows(UccException.class, () -> team.run(sum));
      }
    }
    SampleSum.sum(subject, world, LONG_COUNT);
  }

  /** A system call holds an arena open while it runs, and closing then throws. */
  private static void closeWhenUnused(Arena arena, Duration patience) {
    long start = System.nanoTime();
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException e) {
        assertTrue(System.nanoTime() - start < patience.toNanos(), "the arena is held: " + e);
      }
    }
  }

  /** The root posts 80 MB of broadcasts that the other rank has not begun to take. */
  static void senderIsHeldBack(Subject subject) {
    ThreadBarrier meeting = new ThreadBarrier(2);
    subject
        .job()
        .runLocal(
            2,
            team -> {
              try (SampleSum probe = new SampleSum(subject, team, 2000, 0)) {
                Collective call = Collective.broadcast(probe.buffer, 0);
                team.run(call);
                List<Request> requests = new ArrayList<>();
                for (int i = 0; team.rank() == 0 && i < FAR_AHEAD; i++) {
                  requests.add(team.post(call));
                }
                assertFalse(
                    team.rank() == 0 && requests.getLast().await(Duration.ofMillis(300)),
                    "all calls completed before the receiver had made one");
                meeting.meet();
                for (int i = 0; team.rank() == 1 && i < FAR_AHEAD; i++) {
                  team.run(call);
                }
                Request.awaitAll(requests);
                probe.assertFrom(0);
              }
            });
  }
}
