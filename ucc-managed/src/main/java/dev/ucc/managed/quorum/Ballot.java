package dev.ucc.managed.quorum;

import dev.ucc.managed.quorum.Message.Again;
import dev.ucc.managed.quorum.Message.Shared;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A quorum that stands: its members, and their votes on its open step. */
final class Ballot {
  final long id;
  final List<Seat> seats;
  final List<Peer> peers;

  private final Set<Seat> undecided;
  private final Map<Seat, byte[]> shares = new HashMap<>();
  private long step;

  Ballot(long id, long step, List<Seat> seats) {
    this.id = id;
    this.step = step;
    this.seats = seats;
    peers = seats.stream().map(Seat::peer).toList();
    undecided = new HashSet<>(seats);
  }

  boolean isOpen() {
    return !undecided.isEmpty();
  }

  boolean awaits(Seat seat) {
    return undecided.contains(seat);
  }

  /** Returns the state that the last committed step has left. */
  Version result() {
    return new Version(id, step);
  }

  /** Counts a vote, and returns whether it commits the step, which takes every member's. */
  boolean yes(Seat seat) {
    if (!undecided.remove(seat) || isOpen()) {
      return false;
    }
    step++;
    shares.clear();
    return true;
  }

  /** Opens the next step. */
  void reopen() {
    undecided.addAll(seats);
    for (Seat seat : seats) {
      seat.answered();
      seat.line.send(new Again(seat.serial));
    }
  }

  void share(Seat seat, byte[] value) {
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

  void tell(Message message) {
    for (Seat seat : seats) {
      seat.line.send(message);
    }
  }

  /** Returns whom a member of the open step waits for, or nothing if all are at work. */
  String waitingFor() {
    List<Peer> late =
        undecided.stream().filter(seat -> !shares.containsKey(seat)).map(Seat::peer).toList();
    if (late.size() == seats.size()) {
      return "";
    }
    return Peer.names(late) + (shares.isEmpty() ? " to vote on step " : " to set up step ") + step;
  }
}
