package dev.ucc.managed.member;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.StateVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** The referee of a member that runs alone: it is every quorum, and never heals. Thread-safe. */
public final class LocalQuorumService implements QuorumService {
  private final long origin = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
  private StateVersion state;
  private long quorumId;

  public LocalQuorumService(long step) {
    state = new StateVersion(-origin, step);
  }

  @Override
  public synchronized CompletableFuture<Quorum> ask() {
    return completedFuture(
        new Quorum(quorumId, state.step(), List.of("alone"), 0, List.of(-1), 1, false, -1));
  }

  @Override
  public void withdraw(String reason) {}

  @Override
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    return completedFuture(List.of(value));
  }

  @Override
  public CompletableFuture<Agreement> compare(long digest, boolean closing) {
    return completedFuture(Agreement.SAME);
  }

  @Override
  public void loading() {}

  @Override
  public void loaded() {}

  @Override
  public void rewound(long step) {}

  @Override
  public synchronized CompletableFuture<Decision> vote(long calls) {
    state = new StateVersion(origin, state.step() + 1);
    return completedFuture(new Decision(true, ""));
  }

  @Override
  public synchronized void veto(String reason, int suspect) {
    quorumId++;
  }

  @Override
  public void unheard(long quorumId, List<Integer> indices) {}

  @Override
  public synchronized StateVersion state() {
    return state;
  }

  @Override
  public Standing standing() {
    return Standing.ACTIVE;
  }

  @Override
  public String lastDrift() {
    return "";
  }

  @Override
  public String whyEnded() {
    return "";
  }

  @Override
  public Duration heartbeatTimeout() {
    return Duration.ofNanos(Limits.DEFAULT.heartbeatTimeoutNanos());
  }

  @Override
  public void leave(boolean finished) {}

  @Override
  public void drop() {}
}
