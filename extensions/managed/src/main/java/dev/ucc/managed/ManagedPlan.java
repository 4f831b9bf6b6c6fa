package dev.ucc.managed;

import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.Team;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A plan that outlasts quorums, because it makes its call anew each time. Thread-safe. */
final class ManagedPlan implements Plan {
  private final Team team;
  private final Collective collective;
  private final AtomicBoolean starting = new AtomicBoolean();
  private @Nullable Request posted;

  ManagedPlan(Team team, Collective collective) {
    this.team = team;
    this.collective = collective;
  }

  @Override
  public void run() {
    claim();
    try {
      team.run(collective);
    } finally {
      starting.set(false);
    }
  }

  @Override
  public Request post() {
    claim();
    try {
      posted = team.post(collective);
      return posted;
    } finally {
      starting.set(false);
    }
  }

  private void claim() {
    if (starting.compareAndSet(false, true)) {
      if (posted == null || posted.test()) {
        return;
      }
      starting.set(false);
    }
    throw new IllegalStateException(
        collective.kind() + ": this plan is still running; wait for it before starting it again");
  }
}
