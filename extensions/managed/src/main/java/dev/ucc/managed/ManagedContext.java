package dev.ucc.managed;

import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.Statistics;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.step.StepQuorum;
import dev.ucc.managed.step.StepTeams;
import java.util.List;

/** Shows the open step's context without giving out its teams, whose calls would be unmanaged. */
record ManagedContext(Manager manager) implements Context {
  @Override
  public Team world() {
    return manager.team();
  }

  @Override
  public int localRank() {
    StepTeams seat = manager.step("localRank").meeting().seat();
    return seat == null ? 0 : seat.world().context().localRank();
  }

  @Override
  public int localSize() {
    StepTeams seat = manager.step("localSize").meeting().seat();
    return seat == null ? 1 : seat.world().context().localSize();
  }

  @Override
  public Statistics statistics() {
    return current("statistics").statistics();
  }

  @Override
  public List<String> algorithms(String transport, CollectiveKind kind) {
    return current("algorithms").algorithms(transport, kind);
  }

  private Context current(String operation) {
    StepQuorum meeting = manager.step(operation).meeting();
    StepTeams seat = meeting.seat();
    if (seat == null) {
      throw new UccException(operation + ": the step failed before it had a team", meeting.error());
    }
    return seat.world().context();
  }

  /** Does nothing: the manager closes its contexts. */
  @Override
  public void close() {}
}
