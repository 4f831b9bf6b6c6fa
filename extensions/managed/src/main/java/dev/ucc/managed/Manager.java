package dev.ucc.managed;

import static dev.ucc.managed.step.Require.given;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.ConfigException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.member.LocalQuorumService;
import dev.ucc.managed.member.MemberLog;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.StateVersion;
import dev.ucc.managed.state.CheckpointFolder;
import dev.ucc.managed.state.Checkpoints;
import dev.ucc.managed.state.Healing;
import dev.ucc.managed.state.StateCallbacks;
import dev.ucc.managed.step.FailedSteps;
import dev.ucc.managed.step.QuorumContexts;
import dev.ucc.managed.step.Require;
import dev.ucc.managed.step.Roles;
import dev.ucc.managed.step.StepQuorum;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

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
  /** A member that cannot heal fails everybody's steps, so it gives up before the others do. */
  private static final int MAX_HEALING_FAILURES = 3;

  /** How long a process that is told to end waits for its step, if there is nothing to save. */
  private static final Duration LAST_STEP = Duration.ofSeconds(5);

  private final QuorumService referee;
  private final QuorumContexts contexts;
  private final Healing healing;
  private final @Nullable Checkpoints checkpoints;
  private final MemberEvents events;
  private final ProcessEnd processEnd;
  private final boolean ownsProcess;
  private final int minReplicas;
  private final int maxFailures;
  private final ManagedTeam team = new ManagedTeam(this);
  private final FailedSteps failures = new FailedSteps();
  private volatile @Nullable Step step;
  private volatile @Nullable Throwable lastError;
  private volatile @Nullable Roles lastRoles;
  private volatile boolean closed;

  /**
   * How often {@link #currentStep} has been called since the last step, and at least between two.
   */
  private int stepReads;

  private int usualStepReads = Integer.MAX_VALUE;

  private Manager(Builder builder, JobEnvironment launch, StateCallbacks state) {
    minReplicas = builder.minReplicas;
    maxFailures = builder.maxFailures;
    ownsProcess = launch.ownsProcess();
    Path folder = builder.checkpointFolder;
    checkpoints = folder == null ? null : new Checkpoints(folder, builder.checkpointSteps, state);
    CheckpointFolder.Found found =
        checkpoints == null
            ? new CheckpointFolder.Found(-1, -1)
            : checkpoints.load(builder.startingStep);
    long firstStep = Math.max(builder.startingStep, found.loadedStep());
    contexts = new QuorumContexts(new LinkedHashMap<>(builder.settings));
    events = new MemberEvents(contexts, launch);
    if (launch.isAlone()) {
      if (firstStep == 0 && found.damagedStep() > 0) {
        throw new UccException(
            "build: no checkpoint in %s is sound; to begin again at step 0, move them away"
                .formatted(folder));
      } else if (found.loadedStep() > 0) {
        logResuming(firstStep);
      }
      referee = new LocalQuorumService(firstStep);
    } else {
      MemberSettings terms =
          new MemberSettings(
              launch.expectedMembers(builder.expectedMembers, minReplicas),
              minReplicas,
              TimeUnit.NANOSECONDS.convert(launch.timeout()),
              checkpoints != null,
              found.damagedStep(),
              JobEnvironment.PROCESS);
      referee = launch.connect(builder.name, firstStep, terms, events);
    }
    healing = new Healing(state, builder.spoolDirectory, referee);
    processEnd =
        new ProcessEnd(referee, checkpoints, checkpoints == null ? LAST_STEP : launch.timeout());
  }

  private Manager start() {
    events.attach(this);
    endIfFinished();
    processEnd.install();
    return this;
  }

  /** Returns a builder. Under {@code uccrun} it needs only {@link Builder#state}. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Saves a checkpoint if one is due, begins a step, and asks for its quorum in the background.
   * Only a member that lacks the job's state, as all do at first, waits here: for the quorum, and
   * for a peer's state, which it loads.
   *
   * @throws IllegalStateException if a step is open, or the manager is closed
   * @throws UccException if the thread is interrupted, so that a loop of steps ends
   * @throws JobEndedError if the others have finished the job, or the process was told to end
   */
  public void startQuorum() {
    checkCanStart();
    processEnd.stepsOn(Thread.currentThread());
    events.progressed();
    usualStepReads = lastRoles == null ? usualStepReads : Math.min(usualStepReads, stepReads);
    while (true) {
      betweenSteps();
      StepQuorum meeting;
      Step opened;
      synchronized (failures) {
        checkCanStart();
        meeting = new StepQuorum(referee, contexts, healing, team.timeout());
        opened = new Step(meeting);
        step = opened;
      }
      if (!meeting.waitsFirst()) {
        return;
      }
      meeting.await();
      QuorumService.Standing standing = referee.standing();
      if (closed
          || (standing != QuorumService.Standing.MUST_REWIND
              && standing != QuorumService.Standing.FINISHED)) {
        return;
      }
      opened.abandon("no quorum has formed");
      step = null;
    }
  }

  private void checkCanStart() {
    if (closed) {
      throw new IllegalStateException("startQuorum: the manager is closed");
    } else if (step != null) {
      throw new IllegalStateException("startQuorum: a step is open; end it with shouldCommit");
    } else if (Thread.currentThread().isInterrupted()) {
      throw new UccException("startQuorum: the thread is interrupted");
    }
  }

  /** Does what needs the program's state to be whole, and to stay as it is. */
  private void betweenSteps() {
    endIfFinished();
    if (processEnd.hasBegun()) {
      long last = currentStep();
      if (checkpoints != null) {
        checkpoints.save(referee, false);
      }
      leave(Leaving.UNFINISHED);
      throw ProcessEnd.unwind(
          "the process was told to end, and this member has left at step " + last, ownsProcess);
    } else if (checkpoints != null && referee.standing() == QuorumService.Standing.MUST_REWIND) {
      StateVersion held = referee.state();
      healing.outdated();
      // A committed state is no use once the job has left it behind.
      referee.rewound(
          checkpoints.load(held.isCommitted() ? 0 : Math.max(0, held.step())).loadedStep());
    } else if (checkpoints != null) {
      checkpoints.saveIfDue(referee, false);
    }
  }

  private void endIfFinished() {
    if (referee.standing() == QuorumService.Standing.FINISHED) {
      String reason = referee.whyEnded();
      leave(Leaving.UNFINISHED);
      throw ProcessEnd.unwind(reason, ownsProcess);
    }
  }

  /** Starts to average a buffer in place over this step's participants. */
  public ManagedWork<Buffer> allreduce(Buffer buffer) {
    return allreduce(buffer, ReduceOp.AVG);
  }

  /** As {@link #allreduce(Buffer)}, with any operator. */
  public ManagedWork<Buffer> allreduce(Buffer buffer, ReduceOp op) {
    return allreduce(Collective.allreduce(buffer, op));
  }

  /**
   * Waits for the quorum, and starts an allreduce among its participants, as {@link Team#post}
   * does. A member that heals adds nothing to the result, but gets it. A failure is recorded and
   * not thrown, and the step's later calls return at once.
   *
   * @return the work, whose result is the destination
   * @throws IllegalArgumentException if an argument is bad
   * @throws IllegalStateException if no step is open
   */
  public ManagedWork<Buffer> allreduce(Collective allreduce) {
    if (!given(allreduce, "allreduce: the collective").kind().equals(CollectiveKind.ALLREDUCE)) {
      throw new IllegalArgumentException(
          "allreduce: the collective is " + allreduce.kind() + "; post that on team()");
    }
    return allreduce(allreduce, false);
  }

  ManagedWork<Buffer> allreduce(Collective allreduce, boolean blocking) {
    given(allreduce.source(), "allreduce: the source");
    given(allreduce.destination(), "allreduce: the destination");
    given(allreduce.op(), "allreduce: the operator");
    return step("allreduce").collective(allreduce, blocking);
  }

  /**
   * Ends the step: settles its work, and returns the decision that every surviving member gets. It
   * is true if no member had an error, and enough took part; then the step must be applied. Else
   * the buffers are undefined. Either way no call touches them any more.
   *
   * @throws UccException at the limit on failures in a row, or if this member cannot go on: too few
   *     members or no lighthouse came within the timeout, or the job's state is lost
   * @throws JobEndedError if the others have finished the job
   * @throws IllegalStateException if no step is open
   */
  public boolean shouldCommit() {
    Step ending = step("shouldCommit");
    ending.checkCanFinish();
    boolean committed;
    try {
      committed = ending.finish(minReplicas).committed();
    } catch (UccException unknown) {
      ending.fail(unknown);
      throw unknown;
    } finally {
      remember(ending.meeting());
      step = null;
      stepReads = 0;
    }
    endIfFinished();
    Throwable error = committed ? null : lastError;
    lastError = error;
    if (error == null) {
      failures.clear();
    } else {
      failures.add(error);
      checkFailures();
    }
    return committed;
  }

  private void remember(StepQuorum meeting) {
    lastError = meeting.error();
    Roles roles = meeting.roles();
    if (roles == null) {
      return;
    }
    lastRoles = roles;
    Quorum quorum = roles.quorum();
    if (quorum.lostStep() >= 0 && roles.rank() == 0) {
      MemberLog.warn(
          "no member holds the state of step %s any more; the job goes back to step %s"
              .formatted(quorum.lostStep(), quorum.step()));
    } else if (quorum.initial() && quorum.step() > 0 && checkpoints != null && roles.rank() == 0) {
      logResuming(quorum.step());
    }
  }

  private static void logResuming(long step) {
    System.getLogger("dev.ucc")
        .log(Level.INFO, "the job goes on from the checkpoint of step " + step);
  }

  private void checkFailures() {
    String why;
    if (failures.count() >= maxFailures) {
      why = failures.count() + " steps in a row have failed";
    } else if (healing.ownFailures() >= MAX_HEALING_FAILURES) {
      why = "this member has failed to heal " + healing.ownFailures() + " times";
    } else if (referee.standing() == QuorumService.Standing.FAILED && !closed) {
      why = "this member cannot go on: " + referee.whyEnded();
    } else {
      return;
    }
    if (checkpoints != null) {
      checkpoints.save(referee, false);
    }
    throw failures.giveUp(why);
  }

  /**
   * Fails this step on every member, and ends their calls.
   *
   * @throws IllegalStateException if no step is open
   */
  public void reportError(Throwable error) {
    given(error, "reportError: the error");
    Step open = step("reportError");
    open.whileOpen("reportError", () -> open.fail(error));
  }

  /** Returns the first error of this step or, between steps, why the last did not commit. */
  public Optional<Throwable> errored() {
    Step open = step;
    return Optional.ofNullable(open == null ? lastError : open.meeting().error());
  }

  /**
   * Returns the team of each step's participants, for code that knows nothing of failures. Its
   * calls follow the rule of {@link #allreduce(Collective)}, and throw {@link
   * IllegalStateException} outside a step. A member that heals has rank -1. It gets the results of
   * allreduce, broadcast and allgather, and its other calls do nothing. The team makes no teams.
   */
  public Team team() {
    return team;
  }

  /**
   * Returns the number of committed steps in this member's state, without waiting. In a step whose
   * quorum has formed it is the quorum's number, which a member that heals is about to have.
   */
  public long currentStep() {
    Step open = step;
    Roles roles = open == null ? null : open.meeting().roles();
    stepReads++;
    return roles != null ? roles.quorum().step() : Math.max(0, referee.state().step());
  }

  /**
   * Waits for the quorum, and returns this member's share of so many items, such as a batch's
   * samples. It is empty while the member heals, and if no quorum has formed.
   *
   * @throws IllegalStateException if no step is open
   */
  public Share share(int items) {
    Require.atLeast(0, items, "share: the number of items");
    StepQuorum meeting = step("share").meeting();
    meeting.await();
    Roles roles = meeting.roles();
    return roles == null || roles.rank() < 0
        ? new Share(0, 0)
        : Share.of(items, roles.rank(), roles.size());
  }

  /** Waits for the quorum, and counts its participants. Without one, the last quorum's, or 0. */
  public int participants() {
    Roles roles = roles();
    return roles == null ? 0 : roles.size();
  }

  /** As {@link #participants}, with the members that heal. */
  public int members() {
    Roles roles = roles();
    return roles == null ? 0 : roles.members();
  }

  /** Returns whether this member is one of the {@link #participants}. */
  public boolean isParticipating() {
    Roles roles = roles();
    return roles != null && roles.rank() >= 0;
  }

  /** Waits for the open step's quorum, and returns its roles, or else the last quorum's. */
  @Nullable Roles roles() {
    Step open = step;
    Roles roles = null;
    if (open != null) {
      if (!open.meeting().isHealingHere()) {
        open.meeting().await();
      }
      roles = open.meeting().roles();
    }
    return roles != null ? roles : lastRoles;
  }

  /** Returns the open step, or throws. */
  Step step(Object operation) {
    Step open = step;
    if (open == null || !open.isOpen()) {
      throw StepCalls.outside(operation);
    }
    return open;
  }

  /** Returns whether a call of the open step is unfinished. This takes no lock. */
  boolean isBlocked() {
    Step open = step;
    return open != null && open.isBlocked();
  }

  @Nullable Thread stepper() {
    return processEnd.stepper();
  }

  /**
   * Leaves the job, and fails a step that is open. On the thread that takes the steps, it first
   * saves a checkpoint if one is due. It returns once all checkpoints are on disk. Any thread may
   * call this, more than once.
   *
   * @throws UccException if the members' last states differ, and none has a majority
   */
  @Override
  public void close() {
    boolean between = step == null && !closed;
    // A loop that has not come back to its condition may have thrown in the middle of an update.
    boolean whole = stepReads >= usualStepReads || usualStepReads == Integer.MAX_VALUE;
    if (checkpoints != null && between && whole && Thread.currentThread().equals(stepper())) {
      checkpoints.saveIfDue(referee, true);
      if (checkpoints.awaitComparison() == Agreement.TIE) {
        String reason = referee.whyEnded();
        leave(Leaving.UNFINISHED);
        throw new UccException("close: " + reason);
      }
    }
    leave(between && !processEnd.hasBegun() ? Leaving.FINISHED : Leaving.UNFINISHED);
  }

  /**
   * Ends this member as the death of its process would, for tests of recovery: it says nothing to
   * the others, saves nothing, and is closed afterwards. Any thread may call this.
   */
  public void kill() {
    leave(Leaving.KILLED);
  }

  private enum Leaving {
    FINISHED,
    UNFINISHED,
    KILLED
  }

  private void leave(Leaving how) {
    Step open;
    synchronized (failures) {
      if (closed) {
        return;
      }
      closed = true;
      open = step;
    }
    if (how == Leaving.KILLED) {
      if (checkpoints != null) {
        checkpoints.drop();
      }
      referee.drop();
    }
    if (open != null) {
      open.abandon(how == Leaving.KILLED ? "the manager was killed" : "the manager was closed");
    }
    if (checkpoints != null) {
      var _ = checkpoints.awaitComparison();
      checkpoints.flush(); // Once the last holder has left, the others look for the newest one.
    }
    referee.leave(how == Leaving.FINISHED);
    contexts.close();
    team.freeAll();
    processEnd.release();
  }

  /** Collects how to start. Not thread-safe. */
  public static final class Builder {
    private final Map<String, String> settings = new LinkedHashMap<>();
    private @Nullable StateSaver saver;
    private @Nullable StateLoader loader;
    private @Nullable String name;
    private Path spoolDirectory = Path.of(System.getProperty("java.io.tmpdir"));
    private int minReplicas = 1;
    private int expectedMembers;
    private int maxFailures = 20;
    private long startingStep;
    private @Nullable Path checkpointFolder;
    private long checkpointSteps;
    private boolean comparesStates = true;

    private Builder() {}

    /** Gives the callbacks that healing and checkpoints use. They are required. */
    public Builder state(StateSaver save, StateLoader load) {
      saver = given(save, "state: the save callback");
      loader = given(load, "state: the load callback");
      return this;
    }

    /**
     * Saves the committed state in a folder after each multiple of so many steps, and when the
     * process is told to end. {@link #build} loads the newest sound one. Members may share the
     * folder, or have one on each host; no other job may use it.
     */
    public Builder checkpoints(Path folder, long everySteps) {
      Require.atLeast(1, everySteps, "checkpoints: the number of steps");
      checkpointFolder = given(folder, "checkpoints: the folder");
      checkpointSteps = everySteps;
      return this;
    }

    /**
     * Sets whether members compare digests of what they save, at each checkpoint and healing. They
     * do by default. Turn it off if equal states may be saved as different bytes.
     */
    public Builder compareStates(boolean compare) {
      comparesStates = compare;
      return this;
    }

    /** Sets the fewest participants with which a step commits, if above the lighthouse's. */
    public Builder minReplicas(int count) {
      Require.atLeast(1, count, "minReplicas: the count");
      minReplicas = count;
      return this;
    }

    /** Sets how many members the first quorum waits for, in place of the launcher's count. */
    public Builder expectedMembers(int count) {
      Require.atLeast(1, count, "expectedMembers: the count");
      expectedMembers = count;
      return this;
    }

    /** Gives the step of a checkpoint that the program has loaded itself. */
    public Builder startingStep(long step) {
      Require.atLeast(0, step, "startingStep: the step");
      startingStep = step;
      return this;
    }

    /** Sets at which failed step in a row {@link Manager#shouldCommit} throws; by default, 20. */
    public Builder maxConsecutiveFailures(int count) {
      Require.atLeast(1, count, "maxConsecutiveFailures: the count");
      maxFailures = count;
      return this;
    }

    /** Sets {@code UCC_TIMEOUT}: how long to wait for a quorum, a call, healing or a decision. */
    public Builder timeout(Duration timeout) {
      long nanos = TimeUnit.NANOSECONDS.convert(Require.positive(timeout, "timeout: the time"));
      long millis = Math.ceilDiv(nanos, 1_000_000);
      return set("UCC_TIMEOUT", nanos > Long.MAX_VALUE / 2 ? "never" : millis + "ms");
    }

    /** Sets {@code UCC_LIGHTHOUSE}, which is {@code host:port}, and {@code UCC_SECRET}. */
    public Builder lighthouse(String address, String secret) {
      if (given(address, "lighthouse: the address").isBlank()) {
        throw new IllegalArgumentException("lighthouse: the address is blank; give host:port");
      }
      return set("UCC_LIGHTHOUSE", address)
          .set("UCC_SECRET", given(secret, "lighthouse: the secret"));
    }

    /** Names this member, in place of the launcher's rank. A restarted one should keep its name. */
    public Builder name(String name) {
      if (given(name, "name: the name").isBlank()) {
        throw new IllegalArgumentException("name: the name is blank");
      }
      this.name = name;
      return this;
    }

    /** Sets where a received state waits until it is whole, in place of {@code java.io.tmpdir}. */
    public Builder spoolDirectory(Path directory) {
      if (!Files.isDirectory(given(directory, "spoolDirectory: the path"))) {
        throw new IllegalArgumentException("spoolDirectory: " + directory + " is no directory");
      }
      spoolDirectory = directory;
      return this;
    }

    /** Gives a setting, as {@link dev.ucc.Ucc.Builder#set} does. */
    public Builder set(String name, String value) {
      settings.put(given(name, "set: the name"), given(value, "set: the value"));
      return this;
    }

    /**
     * Loads the newest checkpoint, if any, and joins the lighthouse. With no lighthouse and no
     * launcher, the member runs alone. The members under one {@link dev.ucc.Ucc#runLocal} form a
     * job.
     *
     * @throws ConfigException if a setting is bad, or only some of a launcher's are set
     * @throws UccException if the lighthouse is not reached in time or refuses the member, or if a
     *     checkpoint is of a newer format or cannot be loaded
     * @throws JobEndedError if the others have finished the job
     */
    public Manager build() {
      if (saver == null || loader == null) {
        throw new IllegalArgumentException(
            "build: healing needs callbacks; call state(save, load)");
      }
      JobEnvironment launch = new JobEnvironment(settings);
      int needed = Math.max(minReplicas, expectedMembers);
      if (launch.isAlone() && needed > 1) {
        throw new ConfigException(
            "build: " + needed + " members need a lighthouse; set UCC_LIGHTHOUSE, or use uccrun");
      }
      return new Manager(
              this, launch, new StateCallbacks(saver::save, loader::load, comparesStates))
          .start();
    }
  }
}
