package dev.ucc.managed;

import dev.ucc.Pending;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A managed receive. One that failed, was skipped or was cancelled gives {@link #NOTHING}. */
record ManagedReceive(ManagedWork<Pending<Status>> work) implements Pending<Status> {
  /** What a receive from {@link Team#NO_RANK} gives. */
  static final Status NOTHING = new Empty(Team.NO_RANK, Team.ANY_TAG, 0, 0);

  private record Empty(int source, int tag, long count, long bytes) implements Status {}

  @Override
  public Status get() {
    return work.get().map(Pending::get).orElse(NOTHING);
  }

  @Override
  public boolean test() {
    return work.test();
  }

  @Override
  public void await() {
    work.await();
  }

  @Override
  public boolean await(Duration limit) {
    return work.await(limit);
  }

  @Override
  public CompletableFuture<Void> toCompletableFuture() {
    return work.toCompletableFuture();
  }

  @Override
  public Request delegate() {
    return work;
  }

  @Override
  public boolean cancel() {
    return work.cancel();
  }
}
