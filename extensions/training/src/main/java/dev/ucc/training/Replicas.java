package dev.ucc.training;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.Manager;

/** The ranks that train together: a plain team, or a manager's quorum of the moment. */
sealed interface Replicas extends AutoCloseable {
  /** Returns the team, for use between {@link #start} and {@link #commit}. */
  Team team();

  /** Returns the number of steps that have ended well. */
  long step();

  /** Opens a step, and returns once the state has been given to any member that needs it. */
  void start();

  /** Returns whether the open step has failed without an exception, so that results are garbage. */
  boolean hasFailed();

  /** Ends the step, and returns whether it counts. */
  boolean commit();

  /**
   * Returns the exception for a difference that this rank has seen, once all have seen it. Else the
   * first to leave would fail the others' step, and under a manager they would go on.
   */
  default ReplicaMismatchException mismatch(String message) {
    ReplicaMismatchException mismatch = new ReplicaMismatchException(message);
    try {
      team().barrier();
    } catch (UccException e) {
      mismatch.addSuppressed(e);
    }
    return mismatch;
  }

  @Override
  void close();

  /** A team whose failure ends the training. */
  final class Fixed implements Replicas {
    private final Team team;
    private long step;

    /** Works on a duplicate, so that the program's own calls need no order with the buckets. */
    Fixed(Team given) {
      team = given.duplicate().named("training");
    }

    @Override
    public Team team() {
      return team;
    }

    @Override
    public long step() {
      return step;
    }

    @Override
    public void start() {}

    @Override
    public boolean hasFailed() {
      return false;
    }

    @Override
    public boolean commit() {

      step++;
      return true;
    }

    @Override
    public void close() {

      team.close();
    }
  }

  /** A manager, which turns a failure into a step that does not count. */
  record Managed(Manager manager) implements Replicas {
    @Override
    public Team team() {
      return manager.team();
    }

    @Override
    public long step() {
      return manager.currentStep();
    }

    @Override
    public void start() {
      manager.startQuorum();
      var _ = manager.participants(); // A donor saves here, before the step changes anything.
    }

    @Override
    public boolean hasFailed() {
      return manager.errored().isPresent();
    }

    @Override
    public boolean commit() {
      return manager.shouldCommit();
    }

    @Override
    public void close() {
      manager.close();
    }
  }
}
