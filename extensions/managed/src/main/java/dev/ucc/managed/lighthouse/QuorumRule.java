package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Whether a quorum forms now, of whom, and from which state. A pure function of its components.
 *
 * @param head the version that was last committed, if it exists
 * @param reachedStep the highest step that the job has been at since then
 * @param live the connected members, sorted by name
 * @param absent keepers of the head that have lost their connection, and may return
 * @param expectedMembers the size of the job, or 0
 * @param timeoutNanos how long members wait for a quorum
 * @param mayBeginAgain whether a program has finished the job, and wants to begin another
 */
record QuorumRule(
    Limits limits,
    StateVersion head,
    long reachedStep,
    List<Candidate> live,
    List<MemberId> absent,
    int expectedMembers,
    long timeoutNanos,
    boolean mayBeginAgain) {

  /**
   * A connected member.
   *
   * @param regular whether it was in the last quorum, and has stayed connected
   * @param keeper whether it may hold the head
   * @param mayRewind whether it has a folder that may hold a newer checkpoint than it has read
   */
  record Candidate(
      MemberId peer,
      StateVersion state,
      boolean asking,
      long waitedNanos,
      boolean regular,
      boolean keeper,
      boolean mayRewind) {}

  sealed interface Verdict {}

  /** No quorum forms yet. */
  record Wait(String reason) implements Verdict {}

  /** Some members must read their checkpoints again. */
  record Reload(List<MemberId> peers) implements Verdict {}

  /** The job's state is lost, and those who ask have no checkpoint to go back to. */
  record Lost(String reason) implements Verdict {}

  /** A member must go, since healing would destroy a state that is ahead of the job's. */
  record Reject(MemberId peer, String reason) implements Verdict {}

  /** All who ask form a quorum. */
  record Form(StateVersion state, List<MemberId> members, List<Integer> donors)
      implements Verdict {}

  Verdict verdict() {
    List<Candidate> askers = live.stream().filter(Candidate::asking).toList();
    if (askers.isEmpty()) {
      return new Wait("");
    }
    boolean continues = head.exists() && askers.stream().anyMatch(c -> c.state().equals(head));
    StateVersion state = continues ? head : bestOwn(askers);
    if (!continues) {
      Optional<Verdict> instead = withoutHead(askers, state);
      if (instead.isPresent()) {
        return instead.get();
      }
    }
    String obstacle = obstacle(askers, state);
    return obstacle.isEmpty() ? form(askers, state) : new Wait(obstacle);
  }

  /** Returns what must happen before the job may start from the best state that a member owns. */
  private Optional<Verdict> withoutHead(List<Candidate> askers, StateVersion best) {
    if (head.exists() && !awaited(Candidate::keeper, List.of()).isEmpty()) {
      return Optional.of(waitForAHolder());
    } else if (best.exists() && best.step() >= reachedStep) {
      return Optional.empty();
    }
    List<MemberId> unread =
        askers.stream().filter(Candidate::mayRewind).map(Candidate::peer).toList();
    if (!unread.isEmpty()) {
      return Optional.of(new Reload(unread));
    }
    long waitedNanos = askers.stream().mapToLong(Candidate::waitedNanos).max().orElse(0);
    boolean hasCheckpoint = best.step() > 0;
    if (head.exists()
        && !absent.isEmpty()
        && waitedNanos < (hasCheckpoint ? limits.joinTimeoutNanos() : timeoutNanos)) {
      return Optional.of(waitForAHolder());
    } else if (hasCheckpoint || (mayBeginAgain && best.exists())) {
      return Optional.empty();
    } else if (reachedStep <= 0) {
      return Optional.of(new Wait("a new member to start from: all that held a state are gone"));
    }
    boolean moreMayCome = askers.size() < Math.max(expectedMembers, live.size() + absent.size());
    return Optional.of(
        moreMayCome && waitedNanos < limits.joinTimeoutNanos()
            ? new Wait(
                "a member with a checkpoint, up to the join timeout: none holds step "
                    + reachedStep)
            : new Lost(
                "the job's state of step %s is lost: no member holds it, and none has a checkpoint."
                        .formatted(reachedStep)
                    + " To begin again at step 0, start a new job, as by ucc lighthouse --new-job"));
  }

  private Wait waitForAHolder() {
    return new Wait(
        "a member that holds step %s: %s may, and must ask or be restarted"
            .formatted(head.step(), MemberId.names(awaited(Candidate::keeper, absent))));
  }

  /** Picks the highest step, then the state that most hold, then the first name's. */
  private static StateVersion bestOwn(List<Candidate> askers) {
    List<StateVersion> own =
        askers.stream().map(Candidate::state).filter(StateVersion::isOwn).toList();
    Comparator<StateVersion> order =
        Comparator.comparingLong(StateVersion::step)
            .thenComparingInt(state -> Collections.frequency(own, state))
            .thenComparingInt(state -> -own.indexOf(state));
    return own.stream().distinct().max(order).orElse(StateVersion.NONE);
  }

  private String obstacle(List<Candidate> askers, StateVersion state) {
    if (askers.size() < limits.minReplicas()) {
      return "minReplicas of %s members to ask; %s did"
          .formatted(limits.minReplicas(), askers.size());
    }
    boolean goesBack = state.step() < reachedStep;
    boolean anyRegular = askers.stream().anyMatch(Candidate::regular);
    if (!goesBack && anyRegular && awaited(Candidate::regular, List.of()).isEmpty()) {
      return "";
    }
    List<MemberId> stragglers = awaited(_ -> true, goesBack ? absent : List.of());
    if (2 * askers.size() <= live.size()) {
      return "more than half of the %s live members to ask; %s did not"
          .formatted(live.size(), MemberId.names(stragglers));
    }
    // A newcomer's wait does not count, or the first holder to ask would leave the others out.
    if (askers.stream()
        .filter(c -> state.isOwn() || c.state().equals(state))
        .anyMatch(c -> c.waitedNanos() >= limits.joinTimeoutNanos())) {
      return "";
    }
    if (!stragglers.isEmpty()) {
      return MemberId.names(stragglers) + " to ask, up to the join timeout";
    }
    return state.isOwn() && askers.size() < expectedMembers
        ? "all %s members of the job, up to the join timeout; %s asked"
            .formatted(expectedMembers, askers.size())
        : "";
  }

  private List<MemberId> awaited(Predicate<Candidate> which, List<MemberId> others) {
    List<MemberId> peers = new ArrayList<>(others);
    live.stream().filter(c -> !c.asking() && which.test(c)).forEach(c -> peers.add(c.peer()));
    return peers;
  }

  private static Verdict form(List<Candidate> askers, StateVersion state) {
    List<Integer> holders = new ArrayList<>();
    for (int i = 0; i < askers.size(); i++) {
      StateVersion offered = askers.get(i).state();
      // A checkpoint may hold one step that was aborted after its writer died.
      if (offered.step() - (offered.isOwn() ? 1 : 0) > state.step()) {
        return new Reject(
            askers.get(i).peer(),
            "its state is at step %s, ahead of the job's step %s, and healing would destroy it;"
                    .formatted(offered.step(), state.step())
                + " restart the job with the state that it should go on from");
      }
      if (offered.equals(state)) {
        holders.add(i);
      }
    }
    List<Integer> donors = new ArrayList<>();
    int healers = 0;
    for (Candidate asker : askers) {
      donors.add(asker.state().equals(state) ? -1 : holders.get(healers++ % holders.size()));
    }
    return new Form(state, askers.stream().map(Candidate::peer).toList(), donors);
  }
}
