package dev.ucc.core.collective;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.UccException;
import dev.ucc.algorithm.schedule.ScratchPool;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.History;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.Members;
import dev.ucc.core.job.RankInfo;
import dev.ucc.core.message.PendingMessages;
import dev.ucc.core.progress.Cores;
import dev.ucc.core.progress.Engine;
import dev.ucc.reduce.Reducers;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The queue of a team of one, which needs no transport and no store. The test takes its steps. */
class CallQueueTest {
  private final Engine engine = new Engine(Cores.SHARED, 0);
  private final PendingCalls pending = new PendingCalls(new BusyTeams());
  private final History history = CallQueue.newHistory();
  private final CallQueue queue = newQueue();
  private boolean gateOpen;

  private CallQueue newQueue() {
    RankInfo info = new RankInfo("host", 1, "h", "k", new BitSet(), Map.of(), Map.of(), List.of());
    Members members = Members.world(new JobInfo("job", 0, List.of(info)));
    FailureDetector detector =
        new FailureDetector(
            members, engine, null, null, pending, new PendingMessages(null), history, null);
    Runners runners =
        new Runners(members, null, null, null, null, new ScratchPool(), new CallCounts());
    Trace trace = new Trace(members, Level.OFF, null);
    return new CallQueue(
        members, engine, pending, history, detector, runners, new Reducers(), null, trace);
  }

  private static Collective copy(int[] from, int[] to) {
    return Collective.allreduce(Buffer.of(from), Buffer.of(to), ReduceOp.SUM);
  }

  private Call call(Collective collective) {
    return queue.rebind(collective, _ -> {});
  }

  /** Posts a call that holds up the queue until {@link #gateOpen}. */
  private Request postGate() {
    Call gate = call(Collective.barrier());
    gate.prelude = _ -> gateOpen;
    return queue.post(gate);
  }

  private Call postTimed(int hours) {
    Call call = call(Collective.barrier().withTimeout(Duration.ofHours(hours)));
    call.prelude = _ -> gateOpen;
    assertFalse(queue.post(call).test());
    return call;
  }

  @Test
  void aBlockingCallOnAnIdleQueueRunsAtOnce() {
    int[] result = {0};
    assertEquals(1, queue.run(copy(new int[] {5}, result), Purpose.USER, null));
    assertEquals(2, queue.run(Collective.barrier(), Purpose.USER, null));
    assertEquals(5, result[0]);
    assertFalse(queue.isBusy());
  }

  @Test
  void callsRunOneAtATimeInTheOrderOfPosting() {
    int[][] cells = {{7}, {0}, {0}};
    Request gate = postGate();
    Request first = queue.post(copy(cells[0], cells[1]));
    Request second = queue.post(copy(cells[1], cells[2]));
    assertFalse(second.test());
    assertEquals(1, history.started());
    assertEquals(0, cells[1][0]);

    gateOpen = true;
    assertEquals(4, queue.run(Collective.barrier(), Purpose.USER, null));
    assertTrue(gate.test() && first.test() && second.test());
    assertArrayEquals(new int[][] {{7}, {7}, {7}}, cells);
  }

  @Test
  void aRefusedCallTakesNoNumberAndLeavesNoTrace() {
    Collective bad = copy(new int[2], new int[3]);
    assertThrows(IllegalArgumentException.class, () -> queue.post(bad));
    assertFalse(queue.isBusy());
    assertEquals(1, queue.run(Collective.barrier(), Purpose.USER, null));
  }

  @Test
  void aPostCompletesOnlyAFewOfManyQueuedCalls() {
    postGate();
    for (int i = 0; i < 1000; i++) {
      queue.post(Collective.barrier());
    }
    gateOpen = true;
    Request last = queue.post(Collective.barrier());
    assertTrue(history.completed() > 0 && history.completed() < 100);
    last.await();
    assertEquals(1002, history.completed());
  }

  @Test
  void theFirstDeadlineIsKnownWhereverItsCallIsQueued() {
    assertNull(pending.firstDue());
    Call running = postTimed(3);
    postTimed(4);
    assertSame(running, pending.firstDue());
    Call urgent = postTimed(1);
    Call later = postTimed(2);
    assertSame(urgent, pending.firstDue());
    assertFalse(pending.anyHasTeamTimeout());

    gateOpen = true;
    while (!urgent.isReached()) {
      urgent.poll();
    }
    assertSame(later, pending.firstDue());
    later.poll();
    assertNull(pending.firstDue());
  }

  @Test
  void aFailureEndsEveryCallAndRunsNone() {
    int[] result = {0};
    List<Request> requests = new ArrayList<>(List.of(postGate()));
    requests.add(queue.post(copy(new int[] {5}, result)));
    pending.failAll(call -> new UccException(call.describe()));
    gateOpen = true;
    assertEquals(
        List.of("barrier #1 on world", "allreduce on world"),
        requests.stream()
            .map(each -> assertThrows(UccException.class, each::await).getMessage())
            .toList());
    assertEquals(0, result[0]);
    assertFalse(queue.isBusy());
  }
}
