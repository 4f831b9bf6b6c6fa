package dev.ucc.managed.lighthouse;

import dev.ucc.managed.member.MemberListener;
import dev.ucc.managed.member.MemberProtocol;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/**
 * A training loop around a real {@link MemberProtocol}. Its state lists the quorum of each step.
 */
final class SimulatedProcess implements MemberListener {
  static final int STEPS_A_CHECKPOINT = 5;

  final MemberId peer;
  final MemberProtocol member;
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
  private long brokenId;

  private StateVersion saved;
  private CompletableFuture<Agreement> compared;
  private List<Long> draft;
  private boolean blocked;

  SimulatedProcess(Simulation world, MemberId peer, MemberSettings terms) {
    this.world = world;
    this.peer = peer;
    state = world.checkpoint != null ? world.checkpoint : List.of(-peer.incarnation());
    member = new MemberProtocol(peer, state.size() - 1, terms, Long.MAX_VALUE, this, effects::add);
  }

  @Override
  public void broken(long quorumId, String reason) {
    blocked = false;
    brokenId = quorumId;
  }

  @Override
  public boolean isBlocked() {
    return blocked;
  }

  @Override
  public void probe(long quorumId, int number) {
    if (quorum != null && quorum.id() == quorumId) {
      member.unheard(quorumId, world.unreachable(quorum, quorum.index()));
    }
  }

  /** Does the next piece of the loop that is not waiting. */
  void work(long nowNanos) {
    while (!effects.isEmpty()) {
      effects.remove().run();
    }
    if (draft != null && compared.isDone()) {
      if (compared.join().isSound()) {
        world.publish(draft);
      }
      draft = null;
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
      betweenSteps(nowNanos);
      asked = member.ask(nowNanos);
    } else if (asked.isDone()) {
      quorum = asked.resultNow();
      asked = null;
      world.began(this, quorum);
    }
  }

  private void betweenSteps(long nowNanos) {
    StateVersion version = member.state();
    if (member.standing() == QuorumService.Standing.MUST_REWIND) {
      state = world.checkpoint != null ? world.checkpoint : state;
      member.rewound(world.checkpoint != null ? state.size() - 1 : -1);
    } else if (world.hasCheckpoints()
        && version.isCommitted()
        && version.step() % STEPS_A_CHECKPOINT == 0
        && !version.equals(saved)) {
      saved = version;
      draft = state;
      compared = member.compare(1L << 32 | state.hashCode(), false, nowNanos);
    }
  }

  private void step(long nowNanos) {
    if (gatheredId != quorum.id()) {
      gatheredId = quorum.id();
      gathered = member.allgather(quorum.id(), new byte[] {(byte) quorum.index()}, nowNanos);
      return;
    }
    blocked = brokenId != quorum.id() && world.isCut(quorum);
    if (blocked) {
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
      member.veto("a collective failed", -1);
    }
    voted = member.vote(1, nowNanos);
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
