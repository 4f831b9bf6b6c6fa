package dev.ucc.managed.quorum;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** A training loop around a real {@link Member}. Its state lists the quorum of each step. */
final class SimulatedProcess {
  final Peer peer;
  final Member member;
  final Queue<Runnable> effects = new ArrayDeque<>();
  SimulatedConnection connection;
  long frozenUntilNanos;
  long busyUntilNanos;

  /** The process that the state began in, and then a quorum id for each step. Null if torn. */
  List<Long> state;

  private final Simulation world;
  private CompletableFuture<Quorum> asked;
  private Quorum quorum;
  private CompletableFuture<List<byte[]>> gathered;
  private CompletableFuture<Decision> voted;
  private long gatheredId;

  SimulatedProcess(Simulation world, Peer peer, int expectedMembers, long timeoutNanos) {
    this.world = world;
    this.peer = peer;
    member = new Member(peer, 0, expectedMembers, timeoutNanos, (_, _) -> {}, effects::add);
    state = List.of(-peer.incarnation());
  }

  /** Does the next piece of the loop that is not waiting. */
  void work(long nowNanos) {
    while (!effects.isEmpty()) {
      effects.remove().run();
    }
    if (voted != null) {
      if (voted.state() == CompletableFuture.State.SUCCESS) {
        apply(voted.resultNow().committed());
      }
    } else if (gathered != null) {
      if (gathered.state() == CompletableFuture.State.SUCCESS) {
        world.gathered(quorum, gathered.resultNow());
      }
      gathered = gathered.isDone() ? null : gathered;
    } else if (quorum != null) {
      step(nowNanos);
    } else if (asked == null || asked.isCompletedExceptionally()) {
      asked = member.ask(nowNanos);
    } else if (asked.isDone()) {
      quorum = asked.resultNow();
      asked = null;
      world.began(this, quorum);
    }
  }

  private void step(long nowNanos) {
    if (gatheredId != quorum.id()) {
      gatheredId = quorum.id();
      gathered = member.allgather(quorum.id(), new byte[] {(byte) quorum.index()}, nowNanos);
      return;
    }
    if (quorum.healing() && state != null) {
      member.holds(false);
      state = null;
    }
    if (quorum.healing()) {
      state = world.donation(quorum);
      if (state != null) {
        member.holds(true);
      }
    }
    if (state == null || world.mishap()) {
      member.veto("a collective failed");
    }
    voted = member.vote(nowNanos);
  }

  private void apply(boolean committed) {
    if (committed) {
      List<Long> next = new ArrayList<>(state);
      next.add(quorum.id());
      state = next;
    }
    world.decided(this, quorum, committed);
    quorum = null;
    voted = null;
  }
}
