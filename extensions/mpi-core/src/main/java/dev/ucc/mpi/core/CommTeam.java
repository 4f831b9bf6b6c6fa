package dev.ucc.mpi.core;

import dev.ucc.Team;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A communicator's team, and the calls in flight on it. These outlive a freed request and a freed
 * communicator, so the team closes only after the last. Thread-safe.
 */
final class CommTeam {
  private static final int FIRST_SWEEP = 1024;

  private final Team team;
  private final Set<PostedCall> flights = new LinkedHashSet<>();
  private int nextSweep = FIRST_SWEEP;
  private volatile boolean forbidden;

  CommTeam(Team team) {
    this.team = team;
  }

  Team team() {
    return team;
  }

  /** Lets no new call start. */
  void forbid() {
    forbidden = true;
  }

  boolean isForbidden() {
    return forbidden;
  }

  void add(PostedCall flight) {
    boolean due;
    synchronized (this) {
      flights.add(flight);
      due = flights.size() >= nextSweep;
    }
    if (due) {
      sweep();
    }
  }

  synchronized void remove(PostedCall flight) {
    flights.remove(flight);
  }

  /** Returns the calls in flight that other ranks depend on: all but the receives. */
  synchronized List<PostedCall> owed() {
    return flights.stream().filter(flight -> !flight.isReceive()).toList();
  }

  /** Closes the team if it is forbidden and idle, and returns whether it is closed. */
  boolean closeIfDone() {
    if (!forbidden || !sweep()) {
      return false;
    }
    team.close();
    return true;
  }

  /** Forgets the finished calls that nobody has waited for, and returns whether none is left. */
  private boolean sweep() {
    List<PostedCall> finished = owed().stream().filter(PostedCall::isOver).toList();
    synchronized (this) {
      finished.forEach(flights::remove);
      nextSweep = Math.max(FIRST_SWEEP, 2 * flights.size());
      return flights.isEmpty();
    }
  }
}
