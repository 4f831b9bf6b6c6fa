package dev.ucc.managed;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ucc.managed.quorum.Decision;
import dev.ucc.managed.quorum.Quorum;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The referee of a member that runs alone: it is every quorum, and never heals. Thread-safe. */
final class SoleReferee implements Referee {
  private long step;
  private long quorumId;

  SoleReferee(long step) {
    this.step = step;
  }

  @Override
  public synchronized CompletableFuture<Quorum> ask() {
    return completedFuture(
        new Quorum(quorumId, step, List.of("alone"), 0, List.of(-1), 1, false, -1));
  }

  @Override
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    return completedFuture(List.of(value));
  }

  @Override
  public void loading() {}

  @Override
  public void loaded() {}

  @Override
  public synchronized CompletableFuture<Decision> vote() {
    step++;
    return completedFuture(new Decision(true, ""));
  }

  @Override
  public synchronized void veto(String reason) {
    quorumId++;
  }

  @Override
  public synchronized long step() {
    return step;
  }

  @Override
  public boolean failed() {
    return false;
  }

  @Override
  public void close() {}
}
