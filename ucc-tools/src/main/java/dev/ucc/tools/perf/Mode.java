package dev.ucc.tools.perf;

import dev.ucc.Collective;
import dev.ucc.Team;
import java.util.Locale;

/** How the measured collective is called. */
public enum Mode {
  /** By {@link Team#run}. */
  BLOCKING,
  /** By {@link Team#post}, and awaited at once. */
  POSTED,
  /** By the blocking run of a plan that {@link Team#prepare} has made. */
  PREPARED;

  /** Returns what makes one whole call. */
  Runnable call(Team team, Collective collective) {
    return switch (this) {
      case BLOCKING -> () -> team.run(collective);
      case POSTED -> () -> team.post(collective).await();
      case PREPARED -> team.prepare(collective)::run;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
