package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumMessage.Finished;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.QuorumMessage.Pulse;
import dev.ucc.managed.protocol.QuorumMessage.Refused;
import dev.ucc.managed.protocol.QuorumMessage.Welcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Who is connected, and who has ended for good. A newcomer that claims a name in use waits: it is
 * admitted when the holder's connection ends, and refused when the holder answers a later pulse.
 */
final class MemberTable {
  interface Listener {
    void admitted(MemberSession seat, long nowNanos);

    void dropped(MemberSession seat, String reason, long nowNanos);
  }

  private record Claim(MessageChannel line, Hello hello, long sinceNanos) {}

  private final Limits limits;
  private final Listener listener;
  private final Map<String, MemberSession> byName = new TreeMap<>();
  private final Map<MessageChannel, MemberSession> byLine = new HashMap<>();
  private final Map<String, MemberId> latest = new HashMap<>();
  private final Set<MemberId> retired = new HashSet<>();
  private final List<Claim> claims = new ArrayList<>();
  private long pulsedNanos;

  MemberTable(Limits limits, Listener listener, long nowNanos) {
    this.limits = limits;
    this.listener = listener;
    pulsedNanos = nowNanos;
  }

  /** Returns the seats, sorted by name. */
  Collection<MemberSession> seats() {
    return byName.values();
  }

  @Nullable MemberSession seat(MessageChannel line) {
    return byLine.get(line);
  }

  @Nullable MemberSession seat(MemberId peer) {
    MemberSession seat = byName.get(peer.name());
    return seat != null && seat.peer().equals(peer) ? seat : null;
  }

  /** Returns whether a member has left or was replaced. One that merely vanished may return. */
  boolean ended(MemberId peer) {
    return retired.contains(peer) || !latest.getOrDefault(peer.name(), peer).equals(peer);
  }

  void hello(MessageChannel line, Hello hello, long nowNanos) {
    MemberId peer = hello.peer();
    MemberSession holder = byName.get(peer.name());
    if (retired.contains(peer)) {
      line.send(new Refused("another process has taken its name"));
    } else if (holder == null) {
      admit(line, hello, nowNanos);
    } else if (holder.peer().equals(peer)) {
      holder.line.close();
      remove(holder, "lost its connection", nowNanos);
      admit(line, hello, nowNanos);
    } else {
      claims.add(new Claim(line, hello, nowNanos));
    }
  }

  private void admit(MessageChannel line, Hello hello, long nowNanos) {
    MemberSession seat = new MemberSession(line, hello, nowNanos);
    MemberId former = latest.put(hello.peer().name(), hello.peer());
    if (former != null && !former.equals(hello.peer())) {
      retired.add(former);
    }
    byName.put(hello.peer().name(), seat);
    byLine.put(line, seat);
    line.send(new Welcome(limits.heartbeatTimeoutNanos()));
    listener.admitted(seat, nowNanos);
  }

  void echo(MemberSession seat, long sentNanos) {
    for (Claim claim : claimsOn(seat)) {
      if (sentNanos - claim.sinceNanos() > 0) {
        claims.remove(claim);
        claim.line().send(new Refused("a live member has that name; each needs its own"));
      }
    }
  }

  void closed(MessageChannel line, long nowNanos) {
    claims.removeIf(claim -> claim.line().equals(line));
    MemberSession seat = byLine.get(line);
    if (seat != null) {
      drop(seat, "closed its connection; see that member's output", nowNanos);
    }
  }

  void leave(MemberSession seat, long nowNanos) {
    retired.add(seat.peer());
    seat.line.close();
    drop(seat, "left", nowNanos);
  }

  /** The member does the closing, so that the reason is sure to reach it. */
  void refuse(MemberSession seat, String reason, long nowNanos) {
    retired.add(seat.peer());
    seat.line.send(new Refused(reason));
    drop(seat, "was refused: " + reason, nowNanos);
  }

  /** As {@link #refuse}, for a member that the job has finished without. */
  void dismiss(MemberSession seat, long step, long nowNanos) {
    retired.add(seat.peer());
    seat.line.send(new Finished(step));
    drop(seat, "came after the job's end", nowNanos);
  }

  /** Returns the name of every member that has ever been admitted. */
  Set<String> names() {
    return latest.keySet();
  }

  /** Drops the silent and prompts the others. Time that the lighthouse stood still is forgiven. */
  void pulse(String waitingFor, boolean tooFew, long nowNanos) {
    long lateNanos = Math.max(0, nowNanos - pulsedNanos - limits.pulseNanos());
    for (MemberSession seat : List.copyOf(seats())) {
      seat.heardNanos += Math.min(lateNanos, nowNanos - seat.heardNanos);
      if (nowNanos - seat.heardNanos > limits.heartbeatTimeoutNanos()) {
        seat.line.close();
        drop(seat, "was silent for the heartbeat timeout", nowNanos);
      } else {
        seat.line.send(new Pulse(nowNanos, waitingFor, tooFew));
      }
    }
    pulsedNanos = nowNanos;
  }

  private void drop(MemberSession seat, String what, long nowNanos) {
    remove(seat, what, nowNanos);
    List<Claim> waiting = claimsOn(seat);
    claims.removeAll(waiting);
    waiting.forEach(claim -> hello(claim.line(), claim.hello(), nowNanos));
  }

  private void remove(MemberSession seat, String what, long nowNanos) {
    byName.remove(seat.peer().name());
    byLine.remove(seat.line);
    listener.dropped(seat, seat.peer().name() + " " + what, nowNanos);
  }

  private List<Claim> claimsOn(MemberSession seat) {
    String name = seat.peer().name();
    return claims.stream().filter(claim -> claim.hello().peer().name().equals(name)).toList();
  }
}
