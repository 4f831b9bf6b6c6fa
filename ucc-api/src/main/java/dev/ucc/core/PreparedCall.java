package dev.ucc.core;

import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.Request;
import dev.ucc.core.call.Purpose;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Handle;
import org.jspecify.annotations.Nullable;

/** A checked collective. Its public methods take the progress lock themselves. */
final class PreparedCall implements Plan {
  private final CoreTeam team;
  private final Engine engine;
  private final Collective collective;
  private final Call blocking;
  private boolean running;
  private @Nullable Call posted;

  PreparedCall(CoreTeam team, Collective collective) {
    this.team = team;
    this.collective = collective;
    engine = team.context.engine;
    blocking = new Call(team);
    blocking.arguments.bind(collective, Purpose.USER);
    blocking.arguments.checkAccess(false);
    team.runners.checkServed(blocking.arguments);
  }

  @Override
  public void run() {
    engine.enter();
    try {
      checkIdle();
      running = true;
      try {
        team.submit(blocking, false);
        blocking.join();
      } finally {
        running = false;
      }
    } finally {
      engine.exit();
    }
  }

  @Override
  public Request post() {
    engine.enter();
    try {
      checkIdle();
      posted = team.postLocked(collective); // A request outlives its run, so it needs its own call.
      return new Handle<>(engine, posted, () -> true);
    } finally {
      engine.exit();
    }
  }

  private void checkIdle() {
    if (running || (posted != null && !posted.isReached())) {
      throw new IllegalStateException(
          collective.kind() + ": this plan is still running; wait for it before starting it again");
    }
  }
}
