package dev.ucc.managed.lighthouse;

import dev.ucc.managed.lighthouse.QuorumRule.Candidate;
import dev.ucc.managed.lighthouse.QuorumRule.Form;
import dev.ucc.managed.lighthouse.QuorumRule.Lost;
import dev.ucc.managed.lighthouse.QuorumRule.Reject;
import dev.ucc.managed.lighthouse.QuorumRule.Reload;
import dev.ucc.managed.lighthouse.QuorumRule.Verdict;
import dev.ucc.managed.lighthouse.QuorumRule.Wait;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.managed.protocol.QuorumMessage.Ask;
import dev.ucc.managed.protocol.QuorumMessage.Broken;
import dev.ucc.managed.protocol.QuorumMessage.Committed;
import dev.ucc.managed.protocol.QuorumMessage.Compared;
import dev.ucc.managed.protocol.QuorumMessage.Digest;
import dev.ucc.managed.protocol.QuorumMessage.Echo;
import dev.ucc.managed.protocol.QuorumMessage.Finished;
import dev.ucc.managed.protocol.QuorumMessage.Formed;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.QuorumMessage.Leave;
import dev.ucc.managed.protocol.QuorumMessage.No;
import dev.ucc.managed.protocol.QuorumMessage.Overdue;
import dev.ucc.managed.protocol.QuorumMessage.Query;
import dev.ucc.managed.protocol.QuorumMessage.Rewind;
import dev.ucc.managed.protocol.QuorumMessage.Share;
import dev.ucc.managed.protocol.QuorumMessage.Status;
import dev.ucc.managed.protocol.QuorumMessage.Unheard;
import dev.ucc.managed.protocol.QuorumMessage.Yes;
import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.managed.protocol.Snapshot.Row;
import dev.ucc.managed.protocol.StateVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The lighthouse's side of the protocol, with no thread, socket or clock of its own. At most one
 * quorum stands at a time, and only this class decides its steps. What it decides is in the journal
 * before a member hears of it. One thread at a time may call it.
 */
final class Coordinator implements MemberTable.Listener {
  private final Limits limits;
  private final Journal journal;
  private final MemberTable roll;
  private final UnreachablePairs cuts;
  private final QuorumHistory history = new QuorumHistory();
  private final DigestComparison comparison = new DigestComparison();

  /** Takes reports until the first thing is decided that rests on them. */
  private @Nullable RecordRecovery recovery;

  private @Nullable Ballot ballot;
  private JobRecord past;
  private long nextId;
  private long idleSinceNanos;
  private long tickedNanos;
  private String obstacle = "";

  /** Whether a holder of the newest state has asked for a further step. */
  private boolean stepWanted;

  /** Whether a member that had finished has come back for more, and whether as the same process. */
  private boolean finisherReturned;

  private boolean mayBeginAgain;
  private boolean stateLost;

  /** The first id should be above all that earlier lighthouses gave out. */
  Coordinator(Limits limits, Journal journal, long firstId, long nowNanos) {
    this.limits = limits;
    this.journal = journal;
    past = journal.past();
    nextId = Math.max(firstId, past.quorumId() + 1);
    idleSinceNanos = nowNanos;
    tickedNanos = nowNanos;
    recovery = new RecordRecovery(journal.certainty(), limits.joinTimeoutNanos(), nowNanos);
    roll = new MemberTable(limits, this, nowNanos);
    cuts = new UnreachablePairs(limits.heartbeatTimeoutNanos());
  }

  /** Throws an {@link IllegalArgumentException} for a message that no member sends. */
  void receive(MessageChannel line, QuorumMessage message, long nowNanos) {
    MemberSession seat = roll.seat(line);
    if (seat != null) {
      seat.heardNanos = nowNanos;
      receive(seat, message, nowNanos);
    } else if (message instanceof Hello hello) {
      if (isFinished() && isLate(hello.peer(), hello.state())) {
        line.send(new Finished(past.head().step()));
      } else {
        roll.hello(line, hello, nowNanos);
        advance(nowNanos);
      }
    } else if (message instanceof Query) {
      line.send(new Status(snapshot(nowNanos)));
    }
  }

  private void receive(MemberSession seat, QuorumMessage message, long nowNanos) {
    switch (message) {
      case Ask ask -> ask(seat, ask, nowNanos);
      case Yes yes -> yes(seat, yes, nowNanos);
      case Echo echo -> {
        seat.blocked = echo.blocked();
        roll.echo(seat, echo.sentNanos());
      }
      case Share share -> {
        if (ballot != null && ballot.id == share.quorumId()) {
          ballot.share(seat, share.value());
        }
      }
      case No no -> no(seat, no, nowNanos);
      case Digest digest -> offer(seat, digest, nowNanos);
      case Unheard unheard -> probed(seat, unheard, nowNanos);
      case Leave leave -> leave(seat, leave.finished(), nowNanos);
      default -> throw new IllegalArgumentException("no member sends " + message);
    }
  }

  void closed(MessageChannel line, long nowNanos) {
    roll.closed(line, nowNanos);
    advance(nowNanos);
  }

  /** Call every {@link Limits#pulseNanos}. */
  void tick(long nowNanos) {
    // Time that the lighthouse stood still is held against nobody.
    long elapsedNanos = Math.min(nowNanos - tickedNanos, 2 * limits.pulseNanos());
    tickedNanos = nowNanos;
    roll.pulse(waitingFor(), roll.seats().size() < minReplicas(), nowNanos);
    for (MemberSession seat : HangDetector.count(roll.seats(), ballot, past.head(), elapsedNanos)) {
      seat.line.send(new Overdue(seat.terms().timeoutNanos()));
      dropped(seat, seat.peer().name() + " has kept the others waiting for the timeout", nowNanos);
    }
    if (ballot != null) {
      ballot.probeIfBlocked(elapsedNanos, limits.heartbeatTimeoutNanos());
    }
    advance(nowNanos);
  }

  // Coming and going.

  @Override
  public void admitted(MemberSession seat, long nowNanos) {
    nextId = Math.max(nextId, seat.hello.quorumId() + 1);
    if (recovery != null) {
      past = recovery.add(past, seat.hello);
    } else {
      settle(seat, nowNanos);
    }
  }

  @Override
  public void dropped(MemberSession seat, String reason, long nowNanos) {
    cuts.forget(seat);
    if (seat.regular) {
      dissolve(reason, nowNanos);
      seat.regular = false;
    }
  }

  /** Holds a member's report against the job's past, and ends its doubt. */
  private void settle(MemberSession seat, long nowNanos) {
    Hello hello = seat.hello;
    if (past.lineage().contradicts(hello.state())) {
      String reason =
          "it holds step %s of a history that the job went on without, or of another job"
              .formatted(hello.state().step());
      roll.refuse(seat, reason, nowNanos);
    } else if (hello.doubtfulStep() >= 0) {
      seat.line.send(
          past.lineage().contains(new StateVersion(hello.quorumId(), hello.doubtfulStep() + 1))
              ? new Committed(hello.quorumId())
              : new Broken(hello.quorumId(), "the connection to the lighthouse was lost"));
    }
  }

  private void leave(MemberSession seat, boolean finished, long nowNanos) {
    if (finished && !stepWanted && holdsHead(seat)) {
      past = past.withFinisher(seat.peer().name(), seat.terms().process());
    }
    roll.leave(seat, nowNanos);
    try {
      if (roll.seats().isEmpty() && past.finishers().keySet().containsAll(everyName())) {
        journal.clear();
      } else if (recovery == null) {
        journal.write(past.without(roll::ended));
      }
    } catch (IOException _) {
      // A later lighthouse then waits for this member in vain, which is safe.
    }
    advance(nowNanos);
  }

  private Set<String> everyName() {
    Set<String> names = new HashSet<>(roll.names());
    past.lineage().keepers().forEach(keeper -> names.add(keeper.name()));
    return names;
  }

  /** Takes a launcher's word that a member's process has ended with success. */
  void succeeded(long nowNanos) {
    if (past.head().exists() && !finisherReturned) {
      past = past.withFinisher("", 0);
      advance(nowNanos);
    }
  }

  private boolean holdsHead(MemberSession seat) {
    return past.head().exists() && seat.state.equals(past.head());
  }

  private boolean isFinished() {
    return !past.finishers().isEmpty() && roll.seats().stream().noneMatch(this::holdsHead);
  }

  /** Returns whether a member has missed the job's end. A finisher that returns wants more. */
  private boolean isLate(MemberId peer, StateVersion state) {
    return !state.equals(past.head()) && !past.finishers().containsKey(peer.name());
  }

  private void dismissLateMembers(long nowNanos) {
    for (MemberSession seat : List.copyOf(roll.seats())) {
      if (isLate(seat.peer(), seat.state)) {
        roll.dismiss(seat, past.head().step(), nowNanos);
      }
    }
    for (MemberSession seat : roll.seats()) {
      if (seat.asking && !past.finishers().isEmpty()) {
        Long process = past.finishers().get(seat.peer().name());
        finisherReturned = true;
        mayBeginAgain = process != null && process == seat.terms().process();
        past = past.unfinished();
      }
    }
  }

  // A step.

  private void ask(MemberSession seat, Ask ask, long nowNanos) {
    if (seat.regular && stepIsOpen()) {
      dissolve(seat.peer().name() + " began another step", nowNanos);
    }
    seat.ask(ask, nowNanos);
    if (holdsHead(seat)) {
      stepWanted = true;
      past = past.finishers().isEmpty() ? past : past.unfinished();
    }
    for (MemberSession other : roll.seats()) {
      if (ballot != null && other.regular && !other.asking) {
        return; // The usual wait, which the next tick puts into words.
      }
    }
    concludeComparison(false, nowNanos);
    boolean unchanged = true;
    for (MemberSession other : roll.seats()) {
      unchanged &= other.regular ? holdsHead(other) : !other.asking || other.cutOff;
    }
    if (ballot != null && unchanged) {
      obstacle = "";
      ballot.reopen();
    } else {
      advance(nowNanos);
    }
  }

  private void yes(MemberSession seat, Yes yes, long nowNanos) {
    seat.progressed();
    Ballot votes = ballot;
    if (votes == null || votes.id != yes.quorumId()) {
      return;
    }
    MemberSession other = votes.differsFrom(seat, yes.calls());
    if (other != null) {
      dissolve(
          "%s and %s have made different collective calls, or given different roots"
              .formatted(other.peer().name(), seat.peer().name()),
          nowNanos);
    } else if (votes.yes(seat)) {
      commit(votes, nowNanos);
    }
  }

  private void commit(Ballot votes, long nowNanos) {
    StateVersion result = votes.result();
    JobRecord next = past.committed(result);
    try {
      if (past.head().exists()) {
        journal.commit(result);
      } else {
        journal.write(next); // Even a restarted host must know that there is a state to lose.
      }
    } catch (IOException e) {
      dissolve("the lighthouse cannot record the step: " + e.getMessage(), nowNanos);
      return;
    }
    votes.tell(new Committed(votes.id));
    past = next;
    for (MemberSession seat : roll.seats()) {
      seat.state = seat.regular ? result : seat.state;
      seat.rewound = false;
    }
    cuts.committed(votes.seats);
    stepWanted = false;
    finisherReturned = false;
    mayBeginAgain = false;
    idleSinceNanos = nowNanos;
  }

  private void no(MemberSession seat, No no, long nowNanos) {
    seat.asking = false;
    seat.progressed();
    if (seat.regular && ballot != null && ballot.isOpen()) {
      List<MemberSession> seats = ballot.seats;
      if (no.suspect() >= 0
          && no.suspect() < seats.size()
          && !seats.get(no.suspect()).equals(seat)) {
        cuts.suspect(seat, seats.get(no.suspect()), nowNanos);
      }
      dissolve(seat.peer().name() + " voted no: " + no.reason(), nowNanos);
    }
  }

  private void probed(MemberSession seat, Unheard unheard, long nowNanos) {
    if (ballot == null || ballot.id != unheard.quorumId()) {
      return;
    }
    ballot.probed(
        seat,
        unheard.indices(),
        (one, other) -> {
          cuts.add(one, other, nowNanos);
          dissolve(
              "%s and %s cannot reach each other".formatted(one.peer().name(), other.peer().name()),
              nowNanos);
        });
  }

  private void offer(MemberSession seat, Digest digest, long nowNanos) {
    if (recovery == null && holdsHead(seat) && digest.state().equals(past.head())) {
      comparison.add(seat, digest);
      concludeComparison(false, nowNanos);
    } else {
      boolean outdated = recovery == null && !digest.state().equals(past.head());
      seat.line.send(
          new Compared(digest.state(), outdated ? Agreement.OUTDATED : Agreement.SAME, ""));
    }
  }

  private void concludeComparison(boolean now, long nowNanos) {
    if (!comparison.isEmpty() && (now || comparison.isComplete(roll.seats(), past.head()))) {
      String drift = comparison.conclude(past.head());
      if (!drift.isEmpty()) {
        dissolve(drift, nowNanos);
      }
    }
  }

  private void dissolve(String reason, long nowNanos) {
    if (ballot != null) {
      ballot.tell(new Broken(ballot.id, reason));
      history.broke(reason, nowNanos);
      ballot = null;
      idleSinceNanos = nowNanos;
    }
  }

  private boolean stepIsOpen() {
    return ballot != null && ballot.isOpen();
  }

  // A new quorum.

  /** Forms a quorum if the rules allow one, and else notes why not. */
  private void advance(long nowNanos) {
    obstacle = "";
    concludeComparison(false, nowNanos);
    Set<MemberSession> cutOff = cuts.leftOut(roll.seats(), past.head(), nowNanos);
    roll.seats().forEach(seat -> seat.cutOff = cutOff.contains(seat));
    if (stepIsOpen() || roll.seats().isEmpty() || !recover(nowNanos)) {
      return;
    }
    if (isFinished()) {
      dismissLateMembers(nowNanos);
    }
    Verdict verdict = verdict(nowNanos);
    if (!(verdict instanceof Wait) && !comparison.isEmpty()) {
      concludeComparison(true, nowNanos);
      verdict = verdict(nowNanos);
    }
    switch (verdict) {
      case Wait wait -> obstacle = wait.reason();
      case Reject reject -> {
        roll.refuse(seatOf(reject.peer()), reject.reason(), nowNanos);
        advance(nowNanos);
      }
      case Reload reload -> {
        for (MemberId peer : reload.peers()) {
          MemberSession seat = seatOf(peer);
          seat.asking = false;
          seat.rewound = true;
          seat.line.send(new Rewind(seat.serial));
        }
      }
      case Lost lost -> {
        stateLost = true;
        for (MemberSession seat : roll.seats().stream().filter(each -> each.asking).toList()) {
          roll.refuse(seat, lost.reason(), nowNanos);
        }
      }
      case Form form -> form(form, nowNanos);
    }
  }

  /** Returns whether the job's past is known. It is fixed only once something depends on it. */
  private boolean recover(long nowNanos) {
    if (recovery == null) {
      return true;
    }
    obstacle = recovery.obstacle(past, roll::ended, nowNanos);
    if (!obstacle.isEmpty()) {
      return false;
    }
    roll.seats().forEach(seat -> seat.regular = past.quorum().contains(seat.peer()));
    if (roll.seats().stream().anyMatch(seat -> seat.hello.doubtfulStep() >= 0)
        || !(verdict(nowNanos) instanceof Wait)) {
      recovery = null;
      List.copyOf(roll.seats()).forEach(seat -> settle(seat, nowNanos));
    }
    return true;
  }

  private Verdict verdict(long nowNanos) {
    Set<MemberId> absent = new HashSet<>(past.lineage().keepers());
    List<Candidate> live = new ArrayList<>();
    int expected = 0;
    long timeoutNanos = Long.MAX_VALUE;
    for (MemberSession seat : roll.seats()) {
      if (!seat.hung && !seat.cutOff) {
        live.add(
            new Candidate(
                seat.peer(),
                seat.state,
                seat.asking,
                Math.min(seat.waitedNanos(nowNanos), nowNanos - idleSinceNanos),
                seat.regular,
                absent.remove(seat.peer()),
                seat.terms().hasCheckpoints() && !seat.rewound));
      }
      expected = Math.max(expected, seat.terms().expectedMembers());
      timeoutNanos = Math.min(timeoutNanos, seat.terms().timeoutNanos());
    }
    absent.removeIf(roll::ended);
    return new QuorumRule(
            new Limits(minReplicas(), limits.joinTimeoutNanos(), limits.heartbeatTimeoutNanos()),
            past.head(),
            reachedStep(),
            live,
            List.copyOf(absent),
            expected,
            timeoutNanos,
            mayBeginAgain)
        .verdict();
  }

  private int minReplicas() {
    int least = limits.minReplicas();
    for (MemberSession seat : roll.seats()) {
      least = Math.max(least, seat.terms().minReplicas());
    }
    return least;
  }

  /** A damaged checkpoint shows how far a job had come that this lighthouse has not seen. */
  private long reachedStep() {
    long reached = past.reachedStep();
    for (MemberSession seat : past.quorumId() == 0 ? roll.seats() : List.<MemberSession>of()) {
      reached = Math.max(reached, seat.terms().damagedStep());
    }
    return reached;
  }

  private void form(Form form, long nowNanos) {
    StateVersion state = form.state();
    long id = nextId++;
    long lostStep = state.isOwn() && state.step() < reachedStep() ? reachedStep() : -1;
    JobRecord next = past.without(roll::ended).formed(id, form.members(), state);
    try {
      journal.write(next);
    } catch (IOException e) {
      dissolve("the lighthouse cannot record the next quorum", nowNanos);
      obstacle = "the lighthouse's disk: " + e.getMessage();
      return;
    }
    past = next;
    stateLost = false;
    List<MemberSession> seats = form.members().stream().map(this::seatOf).toList();
    List<String> names = form.members().stream().map(MemberId::name).toList();
    Ballot votes = new Ballot(id, state.step(), seats);
    ballot = votes;
    history.formed(state.step(), names, nowNanos);
    roll.seats().forEach(seat -> seat.regular = votes.awaits(seat));
    for (int i = 0; i < seats.size(); i++) {
      Quorum quorum =
          new Quorum(
              id,
              state.step(),
              names,
              i,
              form.donors(),
              limits.minReplicas(),
              state.isOwn(),
              lostStep);
      MemberSession seat = seats.get(i);
      seat.answered();
      seat.line.send(new Formed(seat.serial, quorum, form.members(), state));
    }
  }

  private MemberSession seatOf(MemberId peer) {
    return Objects.requireNonNull(roll.seat(peer));
  }

  // What others see.

  boolean hasHadMembers() {
    return !roll.names().isEmpty();
  }

  /** Returns whether members have been turned away since the state is lost. */
  boolean hasLostState() {
    return stateLost;
  }

  private String waitingFor() {
    if (ballot == null || !ballot.isOpen()) {
      return obstacle;
    }
    String late = ballot.waitingFor();
    if (!late.isEmpty() || roll.seats().stream().noneMatch(seat -> seat.asking)) {
      return late;
    }
    List<MemberId> cutOff =
        roll.seats().stream().filter(seat -> seat.cutOff).map(MemberSession::peer).toList();
    return cutOff.isEmpty()
        ? "step " + ballot.result().step() + " to end"
        : "the next try with " + MemberId.names(cutOff) + ", which could not reach another member";
  }

  Snapshot snapshot(long nowNanos) {
    advance(nowNanos);
    List<Row> rows = new ArrayList<>();
    for (MemberSession seat : roll.seats()) {
      boolean inQuorum = ballot != null && seat.regular;
      rows.add(new Row(seat.peer().name(), seat.state.step(), inQuorum, activity(seat)));
    }
    long step = ballot != null ? ballot.result().step() : Math.max(0, past.reachedStep());
    return new Snapshot(
        past.quorumId(), step, List.copyOf(rows), waitingFor(), history.changes(nowNanos));
  }

  /** Returns the connected members' names. */
  Map<MessageChannel, String> members() {
    return roll.seats().stream()
        .collect(Collectors.toMap(seat -> seat.line, seat -> seat.peer().name()));
  }

  /** Returns the names in the last quorum, in its order. */
  List<String> lastQuorum() {
    return past.quorum().stream().map(MemberId::name).toList();
  }

  private String activity(MemberSession seat) {
    if (ballot != null && ballot.isOpen() && seat.regular) {
      return ballot.awaits(seat) ? "working" : "voted";
    } else if (recovery != null && seat.hello.doubtfulStep() >= 0) {
      return "in doubt";
    } else if (seat.hung || seat.cutOff) {
      return seat.hung ? "left out as hung" : "left out as cut off from another member";
    }
    return seat.asking ? "asking" : "idle";
  }
}
