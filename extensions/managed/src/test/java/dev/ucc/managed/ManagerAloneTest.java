package dev.ucc.managed;

import static dev.ucc.managed.ThreadJob.alone;
import static dev.ucc.managed.ThreadJob.assertCommits;
import static dev.ucc.managed.ThreadJob.assertFails;
import static dev.ucc.managed.ThreadJob.assertSays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ConfigException;
import dev.ucc.DataType;
import dev.ucc.Pending;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagerAloneTest {
  private final Buffer buffer = Buffer.of(new float[2]);

  @Test
  void countsOnlyCommittedStepsFromTheStartingOne() {
    Duration never = ChronoUnit.FOREVER.getDuration();
    try (Manager manager = alone().startingStep(7).timeout(never).build()) {
      manager.startQuorum();
      manager.team().abort("no luck");
      assertFails(manager, "no luck");
      assertEquals(7, manager.currentStep());
      manager.startQuorum();
      assertTrue(manager.errored().isEmpty());
      assertEquals(2.5, manager.team().allreduce(2.5, ReduceOp.AVG));
      assertCommits(manager);
      assertEquals(8, manager.currentStep());
      assertEquals(1, manager.participants());
    }
  }

  @Test
  void callsOutsideAStepThrow() {
    Manager manager = alone().build();
    Team team = manager.team();
    List<Executable> calls =
        List.of(
            team::rank,
            team::size,
            team::barrier,
            team::duplicate,
            manager::shouldCommit,
            () -> team.allreduce(List.of(), ReduceOp.SUM),
            () -> team.send(buffer, 0, 0),
            () -> manager.allreduce(buffer),
            () -> manager.reportError(new IOException()));
    calls.forEach(call -> assertThrows(IllegalStateException.class, call));
    manager.startQuorum();
    assertThrows(IllegalStateException.class, manager::startQuorum);
    assertThrows(UnsupportedOperationException.class, team::duplicate);
    assertCommits(manager);
    calls.forEach(call -> assertThrows(IllegalStateException.class, call));
    manager.close();
    assertThrows(IllegalStateException.class, manager::startQuorum);
  }

  @Test
  void badArgumentsThrowBeforeAndAfterAnError() {
    try (Manager manager = alone().build()) {
      List<Executable> calls =
          List.of(
              () -> manager.allreduce(buffer, ReduceOp.BXOR),
              () -> manager.allreduce((Buffer) null),
              () -> manager.allreduce(Collective.barrier()),
              () -> manager.team().broadcast(buffer, 1));
      manager.startQuorum();
      calls.forEach(call -> assertThrows(IllegalArgumentException.class, call));
      assertTrue(manager.errored().isEmpty());
      manager.reportError(new IOException("first"));
      manager.reportError(new IOException("second"));
      calls.forEach(call -> assertThrows(IllegalArgumentException.class, call));
      assertFails(manager, "first");
    }
  }

  @Test
  void callsWhoseSizesComeFromEarlierOnesAreSkippedAfterAnError() {
    try (Manager manager = alone().build()) {
      manager.startQuorum();
      Team team = manager.team();
      team.barrier();
      manager.reportError(new IOException("first"));
      assertEquals(1, team.allgatherBytes(new byte[3]).size());
      assertEquals(3, team.broadcastBytes(new byte[3], 0).length);
      team.allreduce(List.of(buffer), ReduceOp.SUM);
      long[] counts = new long[1];
      team.alltoall(Buffer.of(new long[] {2}), Buffer.of(counts));
      team.alltoallv(buffer, new long[] {2}, Buffer.of(new float[(int) counts[0]]), counts);
      assertFails(manager, "first");
    }
  }

  @Test
  void limitOnFailuresInARowGivesTheCauses() {
    try (Manager manager = alone().maxConsecutiveFailures(3).build()) {
      for (String cause : List.of("forgotten", "", "disk", "disk")) {
        manager.startQuorum();
        if (!cause.isEmpty()) {
          manager.reportError(new IOException(cause));
        }
        assertEquals(cause.isEmpty(), manager.shouldCommit());
      }
      manager.startQuorum();
      manager.reportError(new IOException("network"));
      UccException end = assertThrows(UccException.class, manager::shouldCommit);
      assertSays("disk (2 times)", end);
      assertSays("network", end.getCause());
      assertFalse(end.getMessage().contains("forgotten"));
    }
  }

  @Test
  void cancelledReceiveDoesNotFailTheStep() {
    try (Manager manager = alone().build()) {
      manager.startQuorum();
      Pending<Status> receive = manager.team().postReceive(buffer, 0, 0);
      assertTrue(receive.cancel());
      assertEquals(Team.NO_RANK, receive.get().source());
      assertCommits(manager);
    }
  }

  @Test
  void awaitAnySeesMessagesAndRunsCallbacks() {
    try (Manager manager = alone().build()) {
      manager.startQuorum();
      Team team = manager.team();
      Request send = team.postSendSynchronous(Buffer.of(new int[] {4}), 0, 0);
      int[] value = {0};
      Request work = manager.allreduce(buffer).then(_ -> ++value[0]);
      assertEquals(1, Request.awaitAny(send, work));
      assertEquals(1, value[0]);
      Request receive = team.postReceive(Buffer.of(value), 0, 0);
      assertEquals(0, Request.awaitAny(send, receive));
      assertEquals(4, value[0]);
      assertCommits(manager);
    }
  }

  @Test
  void allocatedMemoryOutlastsAQuorumButNotTheManager() {
    Buffer memory;
    try (Manager manager = alone().build()) {
      manager.startQuorum();
      memory = manager.team().allocate(DataType.FLOAT32, 10);
      manager.team().abort("once");
      assertFalse(manager.shouldCommit());
      manager.startQuorum();
      assertTrue(manager.allreduce(memory).get().isPresent());
      assertThrows(IllegalArgumentException.class, () -> manager.team().free(buffer));
      assertCommits(manager);
    }
    assertFalse(memory.segment().scope().isAlive());
  }

  @ParameterizedTest
  @CsvSource({
    "UCC_RANK=0, UCC_WORLD_SIZE",
    "UCC_RANK=0 UCC_WORLD_SIZE=2, UCC_LIGHTHOUSE is not set",
    "UCC_RANK=2 UCC_WORLD_SIZE=2, from 0 to 1",
    "UCC_LIGHTHOUSE=127.0.0.1:1, UCC_SECRET is not set",
    "UCC_LIGHTHOUSE=nowhere UCC_SECRET=s, host:port",
    "UCC_TIMEOUT=soon, UCC_TIMEOUT"
  })
  void halfSetOrBadSettingsAreRefused(String settings, String words) {
    Manager.Builder builder = alone();
    for (String setting : settings.split(" ", -1)) {
      builder.set(setting.split("=", -1)[0], setting.split("=", -1)[1]);
    }
    assertSays(words, assertThrows(ConfigException.class, builder::build));
  }

  @Test
  void builderRefusesWhatCouldNeverWork() {
    assertThrows(IllegalArgumentException.class, Manager.builder()::build);
    assertThrows(IllegalArgumentException.class, () -> alone().minReplicas(0));
    assertThrows(IllegalArgumentException.class, () -> alone().timeout(Duration.ZERO));
    assertThrows(ConfigException.class, alone().minReplicas(2)::build);
  }
}
