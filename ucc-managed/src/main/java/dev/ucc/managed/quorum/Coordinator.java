package dev.ucc.managed.quorum;

import dev.ucc.managed.quorum.Message.Ask;
import dev.ucc.managed.quorum.Message.Broken;
import dev.ucc.managed.quorum.Message.Committed;
import dev.ucc.managed.quorum.Message.Echo;
import dev.ucc.managed.quorum.Message.Formed;
import dev.ucc.managed.quorum.Message.Hello;
import dev.ucc.managed.quorum.Message.Leave;
import dev.ucc.managed.quorum.Message.No;
import dev.ucc.managed.quorum.Message.Query;
import dev.ucc.managed.quorum.Message.Share;
import dev.ucc.managed.quorum.Message.Status;
import dev.ucc.managed.quorum.Message.Yes;
import dev.ucc.managed.quorum.QuorumRule.Candidate;
import dev.ucc.managed.quorum.QuorumRule.Form;
import dev.ucc.managed.quorum.QuorumRule.Reject;
import dev.ucc.managed.quorum.QuorumRule.Verdict;
import dev.ucc.managed.quorum.QuorumRule.Wait;
import dev.ucc.managed.quorum.Snapshot.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The lighthouse's side of the protocol, with no thread, socket or clock of its own. At most one
 * quorum stands at a time, and only this class decides its steps. One thread at a time may call it.
 */
final class Coordinator implements Roll.Listener {
  private final Limits limits;
  private final Roll roll;

  /** Takes reports until the first thing is decided that rests on them. */
  private @Nullable Recovery recovery;

  private @Nullable Ballot ballot;
  private Lineage lineage = Lineage.EMPTY;
  private long nextId;
  private long lastId;
  private long startedStep = -1;
  private long idleSinceNanos;
  private String obstacle = "";

  /** The first id must be above all that earlier lighthouses gave out. */
  Coordinator(Limits limits, long firstId, long nowNanos) {
    this.limits = limits;
    nextId = firstId;
    idleSinceNanos = nowNanos;
    recovery = new Recovery(limits.joinTimeoutNanos(), nowNanos);
    roll = new Roll(limits, this, nowNanos);
  }

  /** Throws an {@link IllegalArgumentException} for a message that no member sends. */
  void receive(Line line, Message message, long nowNanos) {
    Seat seat = roll.seat(line);
    if (seat != null) {
      seat.heardNanos = nowNanos;
      receive(seat, message, nowNanos);
    } else if (message instanceof Hello hello) {
      roll.hello(line, hello, nowNanos);
      advance(nowNanos);
    } else if (message instanceof Query) {
      line.send(new Status(snapshot(nowNanos)));
    }
  }

  private void receive(Seat seat, Message message, long nowNanos) {
    switch (message) {
      case Ask ask -> ask(seat, ask, nowNanos);
      case Yes yes -> yes(seat, yes.quorumId(), nowNanos);
      case Echo echo -> roll.echo(seat, echo.sentNanos());
      case Share share -> {
        if (ballot != null && ballot.id == share.quorumId()) {
          ballot.share(seat, share.value());
        }
      }
      case No no -> {
        seat.asking = false;
        if (seat.regular && stepIsOpen()) {
          dissolve(seat.peer().name() + " voted no: " + no.reason(), nowNanos);
        }
      }
      case Leave _ -> {
        roll.leave(seat, nowNanos);
        advance(nowNanos);
      }
      default -> throw new IllegalArgumentException("no member sends " + message);
    }
  }

  void closed(Line line, long nowNanos) {
    roll.closed(line, nowNanos);
    advance(nowNanos);
  }

  /** Call every {@link Limits#pulseNanos}. */
  void tick(long nowNanos) {
    roll.pulse(waitingFor(), nowNanos);
    advance(nowNanos);
  }

  @Override
  public void admitted(Seat seat, long nowNanos) {
    nextId = Math.max(nextId, seat.hello.quorumId() + 1);
    if (recovery != null) {
      recovery.add(seat.hello, nowNanos);
    } else {
      settle(seat, nowNanos);
    }
  }

  @Override
  public void dropped(Seat seat, String reason, long nowNanos) {
    if (seat.regular) {
      dissolve(reason, nowNanos);
    }
  }

  /** Holds a member's report against the job's past, and ends its doubt. */
  private void settle(Seat seat, long nowNanos) {
    Hello hello = seat.hello;
    if (lineage.contradicts(hello.lineage())) {
      String reason =
          "it holds step %s of a history that the job went on without, or of another job"
              .formatted(hello.lineage().head().step());
      roll.refuse(seat, reason, nowNanos);
    } else if (hello.doubtfulStep() >= 0) {
      seat.line.send(
          lineage.contains(new Version(hello.quorumId(), hello.doubtfulStep() + 1))
              ? new Committed(hello.quorumId())
              : new Broken(hello.quorumId(), "the connection to the lighthouse was lost"));
    }
  }

  private void ask(Seat seat, Ask ask, long nowNanos) {
    if (seat.regular && stepIsOpen()) {
      dissolve(seat.peer().name() + " began another step", nowNanos);
    }
    seat.ask(ask, nowNanos);
    boolean unchanged = ballot != null;
    for (Seat other : roll.seats()) {
      if (ballot != null && other.regular && !other.asking) {
        return; // The usual wait, which the next tick puts into words.
      }
      unchanged &= other.regular ? other.state.equals(lineage.head()) : !other.asking;
    }
    if (ballot != null && unchanged) {
      obstacle = "";
      ballot.reopen();
    } else {
      advance(nowNanos);
    }
  }

  private void yes(Seat seat, long quorumId, long nowNanos) {
    if (ballot != null && ballot.id == quorumId && ballot.yes(seat)) {
      ballot.tell(new Committed(quorumId));
      Version result = ballot.result();
      lineage = lineage.with(result, ballot.peers);
      ballot.seats.forEach(member -> member.state = result);
      startedStep = -1;
      idleSinceNanos = nowNanos;
    }
  }

  private void dissolve(String reason, long nowNanos) {
    if (ballot != null) {
      ballot.tell(new Broken(ballot.id, reason));
      ballot = null;
      idleSinceNanos = nowNanos;
    }
  }

  private boolean stepIsOpen() {
    return ballot != null && ballot.isOpen();
  }

  /** Forms a quorum if the rules allow one, and else notes why not. */
  private void advance(long nowNanos) {
    obstacle = "";
    if (stepIsOpen() || roll.seats().isEmpty() || !recover(nowNanos)) {
      return;
    }
    switch (verdict(nowNanos)) {
      case Wait wait -> obstacle = wait.reason();
      case Reject reject -> {
        roll.refuse(seatOf(reject.peer()), reject.reason(), nowNanos);
        advance(nowNanos);
      }
      case Form form -> form(form);
    }
  }

  /** Returns whether the job's past is known. It is fixed only once something depends on it. */
  private boolean recover(long nowNanos) {
    if (recovery == null) {
      return true;
    }
    lineage = recovery.lineage();
    obstacle = recovery.obstacle(roll::ended, nowNanos);
    if (!obstacle.isEmpty()) {
      return false;
    }
    roll.seats().forEach(seat -> seat.regular = lineage.keepers().contains(seat.peer()));
    if (roll.seats().stream().anyMatch(seat -> seat.hello.doubtfulStep() >= 0)
        || !(verdict(nowNanos) instanceof Wait)) {
      recovery = null;
      nextId = Math.max(nextId, lineage.head().origin() + 1);
      List.copyOf(roll.seats()).forEach(seat -> settle(seat, nowNanos));
    }
    return true;
  }

  private Verdict verdict(long nowNanos) {
    Set<Peer> keepers = new HashSet<>(lineage.keepers());
    List<Candidate> live = new ArrayList<>();
    int expected = 0;
    for (Seat seat : roll.seats()) {
      long waitedNanos = Math.min(seat.waitedNanos(nowNanos), nowNanos - idleSinceNanos);
      boolean keeper = keepers.remove(seat.peer());
      live.add(
          new Candidate(seat.peer(), seat.state, seat.asking, waitedNanos, seat.regular, keeper));
      expected = Math.max(expected, seat.hello.expectedMembers());
    }
    keepers.removeIf(roll::ended);
    return new QuorumRule(
            limits, lineage.head(), reachedStep(), live, List.copyOf(keepers), expected)
        .verdict();
  }

  private long reachedStep() {
    return Math.max(lineage.lastStep(), startedStep);
  }

  private void form(Form form) {
    Version state = form.state();
    long id = nextId++;
    lastId = id;
    long lostStep = state.isOwn() && state.step() < reachedStep() ? reachedStep() : -1;
    startedStep = Math.max(startedStep, state.step());
    if (state.isOwn() && lineage.head().exists()) {
      lineage = lineage.with(new Version(id, -1), form.members());
    } else {
      Set<Peer> keepers = new LinkedHashSet<>(lineage.keepers());
      keepers.removeIf(roll::ended);
      keepers.addAll(form.members());
      lineage = new Lineage(lineage.commits(), List.copyOf(keepers));
    }
    List<Seat> seats = form.members().stream().map(this::seatOf).toList();
    List<String> names = form.members().stream().map(Peer::name).toList();
    Ballot next = new Ballot(id, state.step(), seats);
    ballot = next;
    roll.seats().forEach(seat -> seat.regular = next.awaits(seat));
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
      Seat seat = seats.get(i);
      seat.answered();
      seat.line.send(new Formed(seat.serial, quorum, form.members(), state, lineage));
    }
  }

  private Seat seatOf(Peer peer) {
    return Objects.requireNonNull(roll.seat(peer));
  }

  private String waitingFor() {
    if (ballot == null || !ballot.isOpen()) {
      return obstacle;
    }
    String late = ballot.waitingFor();
    return late.isEmpty() && roll.seats().stream().anyMatch(seat -> seat.asking)
        ? "step " + ballot.result().step() + " to end"
        : late;
  }

  Snapshot snapshot(long nowNanos) {
    advance(nowNanos);
    List<Row> rows = new ArrayList<>();
    for (Seat seat : roll.seats()) {
      boolean inQuorum = ballot != null && seat.regular;
      rows.add(new Row(seat.peer().name(), seat.state.step(), inQuorum, activity(seat)));
    }
    long step = ballot != null ? ballot.result().step() : Math.max(0, reachedStep());
    return new Snapshot(lastId, step, List.copyOf(rows), waitingFor());
  }

  private String activity(Seat seat) {
    if (ballot != null && ballot.isOpen() && seat.regular) {
      return ballot.awaits(seat) ? "working" : "voted";
    }
    if (recovery != null && seat.hello.doubtfulStep() >= 0) {
      return "in doubt";
    }
    return seat.asking ? "asking" : "idle";
  }
}
