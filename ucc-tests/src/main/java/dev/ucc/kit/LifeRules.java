package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Checks how a transport starts, connects and closes. */
final class LifeRules {
  private static final int LONG_COUNT = 500_000;

  private LifeRules() {}

  static void describesItself(Subject subject) {
    Transport transport = subject.provider();
    transport.settings().forEach(setting -> setting.parse(setting.defaultText()));
    assertTrue(
        transport.offersLinks() || !transport.algorithms().isEmpty(),
        "it has neither links nor algorithms");
    for (var names : subject.forcings().getFirst().names().entrySet()) {
      assertEquals(
          names.getValue().size(),
          Set.copyOf(names.getValue()).size(),
          names.getKey().kind() + " has two algorithms of one name: " + names.getValue());
    }
    LinkedPair.run(
        subject,
        rig -> {
          Settings settings = rig.environment(0).settings();
          assertEquals(Optional.empty(), transport.unavailableReason(settings));
          assertFalse(transport.describe(settings).contains(""), "describe gives an empty line");
        });
  }

  static void startsLazily(Subject subject) {
    Set<String> jobIds = ConcurrentHashMap.newKeySet();
    LinkedPair.run(
        subject,
        rig -> {
          jobIds.add(rig.environment(0).jobId());
          Resources resources = new Resources(jobIds);
          rig.createContexts();
          rig.context(0).progress();
          resources.assertNothingNew(subject.patience(), "creating a context reserved");
        });
    ThreadBarrier meeting = new ThreadBarrier(3);
    watched(subject, jobIds)
        .job()
        .runLocal(
            3,
            world -> {
              meeting.meet();
              Resources resources = new Resources(jobIds);
              meeting.meet();
              Team pair = world.rank() < 2 ? world.subteam(0, 1) : world.subteam(2);
              resources.assertNothingNew(subject.patience(), "creating a team reserved");
              meeting.meet();
              SampleSum.sum(subject, pair, 5);
              meeting.meet();
              int links = world.context().statistics().connections();
              assertTrue(world.rank() < 2 || links == 0, "a rank that took no part has a link");
            });
    subject
        .job()
        .set(subject.setting("LAZY_INIT"), "no")
        .runLocal(3, team -> SampleSum.sum(subject, team, 5));
  }

  /** Returns a subject whose jobs put their ids into the set. */
  static Subject watched(Subject subject, Set<String> jobIds) {
    return subject.through(
        new ForwardingTransport(subject.provider()) {
          @Override
          public TlContext createContext(TlEnvironment environment) {
            jobIds.add(environment.jobId());
            return super.createContext(environment);
          }
        });
  }

  /** All ranks start to send to each other at one moment, with no link yet. */
  static void connectsFromBothEnds(Subject subject) {
    int size = 4;
    for (int round = 0; round < 5; round++) {
      ThreadBarrier meeting = new ThreadBarrier(size);
      subject.job().runLocal(size, team -> sendToAll(team, meeting));
    }
  }

  private static void sendToAll(Team team, ThreadBarrier meeting) {
    List<Request> sends = new ArrayList<>();
    meeting.meet();
    for (int i = 0; i < 20 * team.size(); i++) {
      if (i % team.size() != team.rank()) {
        sends.add(team.postSend(Buffer.of(new int[] {team.rank(), i}), i % team.size(), 0));
      }
    }
    for (int peer = 0; peer < team.size(); peer++) {
      for (int i = team.rank(); peer != team.rank() && i < 20 * team.size(); i += team.size()) {
        int[] message = new int[2];
        team.receive(Buffer.of(message), peer, 0);
        assertArrayEquals(new int[] {peer, i}, message, "a message's sender and number");
      }
    }
    Request.awaitAll(sends);
    assertEquals(team.size() - 1, team.context().statistics().connections(), "links on a rank");
  }

  /** The root leaves as soon as its calls return; the other starts after that, if it can wait. */
  static void deliversBeforeClosing(Subject subject) {
    for (int count : List.of(100, LONG_COUNT)) {
      CompletableFuture<Boolean> gone = new CompletableFuture<>();
      subject
          .job()
          .runLocal(
              2,
              team -> {
                try (SampleSum probe = new SampleSum(subject, team, count, 0)) {
                  int[] message = {team.rank() == 0 ? 42 : 0};
                  SampleSum.sum(subject, team, 1);
                  if (team.rank() == 0) {
                    team.broadcast(probe.buffer, 0);
                    team.send(Buffer.of(message), 1, 0);
                    team.context().close();
                    gone.complete(true);
                  } else {
                    gone.completeOnTimeout(false, 300, TimeUnit.MILLISECONDS).join();
                    team.broadcast(probe.buffer, 0);
                    team.receive(Buffer.of(message), 0, 0);
                    probe.assertFrom(0);
                    assertEquals(42, message[0]);
                  }
                }
              });
    }
  }

  static void closesSafely(Subject subject) {
    for (int rank = 0; rank < 2; rank++) {
      closeHalfOpenLink(subject, rank);
    }
    subject
        .job()
        .runLocal(
            2,
            bystander -> {
              SampleSum.sum(subject, bystander, LONG_COUNT);
              if (bystander.rank() == 0) {
                closeUnderACall(subject, false);
                closeUnderACall(subject, true);
              }
              SampleSum.sum(subject, bystander, LONG_COUNT);
            });
  }

  /** Closes a link whose peer never connected, and returns the job's id. */
  private static String closeHalfOpenLink(Subject subject, int rank) {
    CompletableFuture<String> jobId = new CompletableFuture<>();
    LinkedPair.run(
        subject,
        rig -> {
          rig.createContexts();
          if (subject.provider().offersLinks()) {
            rig.connect(rank).open();
          }
          jobId.complete(rig.environment(rank).jobId());
        });
    return jobId.join();
  }

  /** Another thread closes rank 0's context, twice, while it waits for a rank that never calls. */
  private static void closeUnderACall(Subject subject, boolean connected) {
    ThreadBarrier meeting = new ThreadBarrier(2);
    subject
        .job()
        .runLocal(
            2,
            team -> {
              if (connected) {
                SampleSum.sum(subject, team, LONG_COUNT);
              }
              try (SampleSum probe = new SampleSum(subject, team, LONG_COUNT, 0)) {
                if (team.rank() == 0) {
                  Request request = probe.post();
                  var later = CompletableFuture.delayedExecutor(2, TimeUnit.MILLISECONDS);
                  var closer = CompletableFuture.runAsync(team.context()::close, later);
                  assertThrows(UccException.class, request::await);
                  team.context().close();
                  closer.join();
                }
              }
              meeting.meet();
            });
  }

  static void leavesNothing(Subject subject) {
    Set<String> jobIds = ConcurrentHashMap.newKeySet();
    exercise(subject, jobIds); // The JDK keeps some threads and descriptors from their first use.
    Resources resources = new Resources(jobIds);
    exercise(subject, jobIds);
    jobIds.add(closeHalfOpenLink(subject, 0));
    jobIds.add(closeHalfOpenLink(subject, 1));
    resources.assertNothingNew(subject.patience(), "closed jobs left");
  }

  static void exercise(Subject subject, Set<String> jobIds) {
    int ranks = Math.min(3, subject.largestTeam());
    watched(subject, jobIds)
        .job()
        .runLocal(
            ranks,
            world -> {
              for (int i = 0; i < 4; i++) {
                Team team = world.duplicate();
                team.allocate(DataType.INT8, 10_000);
                SampleSum.sum(subject, team, 50_000);
                Buffer none = Buffer.of(new byte[0]);
                team.sendReceive(none, (team.rank() + 1) % ranks, 0, none, Team.ANY_SOURCE, 0);
                world.barrier();
                if (i == 0) {
                  team.abort("the kit ends this team");
                }
                if (i < 3) {
                  team.close();
                }
              }
            });
  }
}
