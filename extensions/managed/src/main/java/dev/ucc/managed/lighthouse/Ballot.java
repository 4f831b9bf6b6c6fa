package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.managed.protocol.QuorumMessage.Again;
import dev.ucc.managed.protocol.QuorumMessage.Shared;
import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A quorum that stands: its members, and their votes on its open step. */
final class Ballot {
  private static final int MAX_HEARTBEATS_TO_PROBE = 64;

  final long id;
  final List<MemberSession> seats;

  private final Set<MemberSession> undecided;
  private final Map<MemberSession, byte[]> shares = new HashMap<>();
  private final Map<MemberSession, List<Integer>> unheard = new HashMap<>();
  private long step;

  /** The first vote with a digest of the step's calls. */
  private @Nullable MemberSession firstVoter;

  private long calls;

  /** For how long all that have not voted have been blocked, and after how long they are probed. */
  private long blockedNanos;

  private int heartbeatsToProbe = 1;
  private int probes;
  private boolean probing;

  Ballot(long id, long step, List<MemberSession> seats) {
    this.id = id;
    this.step = step;
    this.seats = seats;

    undecided = new HashSet<>(seats);
  }

  boolean isOpen() {
    return !undecided.isEmpty();
  }

  boolean awaits(MemberSession seat) {
    return undecided.contains(seat);
  }

  /** Returns the state that the last committed step has left. */
  StateVersion result() {
    return new StateVersion(id, step);
  }

  /** Takes the digest of a member's calls, and returns an earlier voter whose calls differ. */
  @Nullable MemberSession differsFrom(MemberSession seat, long digest) {
    if (digest != 0 && firstVoter == null) {
      firstVoter = seat;
      calls = digest;
    }
    return digest == 0 || digest == calls ? null : firstVoter;
  }

  /** Has the members probe their links, if they have waited for each other for long enough. */
  void probeIfBlocked(long elapsedNanos, long heartbeatNanos) {
    boolean all = isOpen() && seats.size() > 1 && undecided.stream().allMatch(seat -> seat.blocked);
    blockedNanos = all && !probing ? blockedNanos + elapsedNanos : 0;
    if (blockedNanos / heartbeatsToProbe >= heartbeatNanos) {
      probing = true;
      heartbeatsToProbe = Math.min(2 * heartbeatsToProbe, MAX_HEARTBEATS_TO_PROBE);
      tell(new QuorumMessage.Probe(id, ++probes));
    }
  }

  /**
   * Takes a member's answer to a probe. Once all have answered, it hands over each pair that has
   * missed each other. One that is merely slow is missed, but hears the others.
   */
  void probed(
      MemberSession seat, List<Integer> indices, BiConsumer<MemberSession, MemberSession> cut) {
    unheard.put(seat, indices);
    if (unheard.size() < seats.size()) {
      return;
    }
    for (int i = 0; i < seats.size(); i++) {
      for (int j : unheard.getOrDefault(seats.get(i), List.of())) {
        if (j > i
            && j < seats.size()
            && unheard.getOrDefault(seats.get(j), List.of()).contains(i)) {
          cut.accept(seats.get(i), seats.get(j));
        }
      }
    }
    unheard.clear();
    probing = false;
  }

  /** Counts a vote, and returns whether it commits the step, which takes every member's. */
  boolean yes(MemberSession seat) {
    if (!undecided.remove(seat) || isOpen()) {
      return false;
    }
    step++;
    shares.clear();
    firstVoter = null;
    blockedNanos = 0;
    heartbeatsToProbe = 1;
    return true;
  }

  /** Opens the next step. */
  void reopen() {
    undecided.addAll(seats);
    for (MemberSession seat : seats) {
      seat.answered();
      seat.line.send(new Again(seat.serial));
    }
  }

  void share(MemberSession seat, byte[] value) {
    if (!awaits(seat)) {
      return;
    }
    shares.put(seat, value);
    if (shares.size() == seats.size()) {
      List<byte[]> values = new ArrayList<>();
      seats.forEach(member -> values.add(shares.remove(member)));
      tell(new Shared(id, values));
    }
  }

  void tell(QuorumMessage message) {
    for (MemberSession seat : seats) {
      seat.line.send(message);
    }
  }

  /** Returns whom a member of the open step waits for, or nothing if all are at work. */
  String waitingFor() {
    List<MemberId> late =
        undecided.stream()
            .filter(seat -> !shares.containsKey(seat))
            .map(MemberSession::peer)
            .toList();
    if (late.size() == seats.size()) {
      return "";
    }
    return MemberId.names(late)
        + (shares.isEmpty() ? " to vote on step " : " to set up step ")
        + step;
  }
}
