package dev.ucc.managed;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.time.Duration;
import java.util.Optional;

/**
 * One member of a training job that loses a step, and no more, when another member dies.
 *
 * {@snippet :
 * try (Manager manager = Manager.builder().state(model::save, model::load).build()) {
 *   while (manager.currentStep() < steps) {
 *     manager.startQuorum();
 *     computeGradients();
 *     manager.allreduce(gradients).await();
 *     if (manager.shouldCommit()) {
 *       applyGradients();
 *     }
 *   }
 * }
 * }
 *
 * <p>Change the state only after {@link #shouldCommit} has returned true, and before the next
 * {@link #startQuorum}. One thread calls those two; between them any thread may call the rest.
 */
public final class Manager implements AutoCloseable {
  private Manager() {}

  /** Returns a builder. Under {@code uccrun} it needs only {@link Builder#state}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Begins a step, and asks for its quorum in the background. Only a member that has no state of
   * the job's yet waits here: for the quorum, and for a peer's state, which it loads.
   */
  public void startQuorum() {
    throw new UnsupportedOperationException();
  }

  /** Starts to average a buffer in place over this step's participants. */
  public ManagedWork<Buffer> allreduce(Buffer buffer) {
    return allreduce(buffer, ReduceOp.AVG);
  }

  /** As {@link #allreduce(Buffer)}, with any operator. */
  public ManagedWork<Buffer> allreduce(Buffer buffer, ReduceOp op) {
    return allreduce(Collective.allreduce(buffer, op));
  }

  /** Waits for the quorum, and starts an allreduce. A healing member adds nothing to the result. */
  public ManagedWork<Buffer> allreduce(Collective allreduce) {
    throw new UnsupportedOperationException();
  }

  /** Ends the step, and returns the decision that every surviving member gets. */
  public boolean shouldCommit() {
    throw new UnsupportedOperationException();
  }

  /** Fails this step on every member. */
  public void reportError(Throwable error) {
    throw new UnsupportedOperationException();
  }

  /** Returns the first error of this step or, between steps, of the last. */
  public Optional<Throwable> errored() {
    throw new UnsupportedOperationException();
  }

  /** Returns the team of each step's participants. */
  public Team team() {
    throw new UnsupportedOperationException();
  }

  /** Returns the number of steps that the job has committed, as far as this member knows. */
  public long currentStep() {
    throw new UnsupportedOperationException();
  }

  /** Waits for the quorum, and counts its participants; between steps, the last one's. */
  public int participants() {
    throw new UnsupportedOperationException();
  }

  /** As {@link #participants}, with the members that heal. */
  public int members() {
    throw new UnsupportedOperationException();
  }

  /** Waits for the quorum, and returns whether this member's data counts in this step. */
  public boolean isParticipating() {
    throw new UnsupportedOperationException();
  }

  /** Leaves the job. */
  @Override
  public void close() {}

  /** Collects how to start. Not thread-safe. */
  public static final class Builder {
    private Builder() {}

    /** Gives the callbacks that healing uses. They are required. */
    public Builder state(StateSaver save, StateLoader load) {
      return this;
    }

    /** Sets the fewest participants with which a step commits; 1 unless given. */
    public Builder minReplicas(int count) {
      return this;
    }

    /** Gives the step of a checkpoint that the program has loaded itself. */
    public Builder startingStep(long step) {
      return this;
    }

    /** Sets at which failed step in a row {@link Manager#shouldCommit} throws. */
    public Builder maxConsecutiveFailures(int count) {
      return this;
    }

    /** Sets how long a wait for a quorum, a call or a decision may last. */
    public Builder timeout(Duration timeout) {
      return this;
    }

    /** Gives the lighthouse's {@code host:port} and secret, in place of the launcher's. */
    public Builder lighthouse(String address, String secret) {
      return this;
    }

    /** Names this member, in place of the launcher's rank. */
    public Builder name(String name) {
      return this;
    }

    /** Gives a setting, as {@link dev.ucc.Ucc.Builder#set} does. */
    public Builder set(String name, String value) {
      return this;
    }

    /** Checks the settings, and makes the manager. */
    public Manager build() {
      return new Manager();
    }
  }
}
