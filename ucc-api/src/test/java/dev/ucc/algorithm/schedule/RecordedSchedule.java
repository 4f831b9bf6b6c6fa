package dev.ucc.algorithm.schedule;

import dev.ucc.algorithm.schedule.Schedule.Action;
import dev.ucc.algorithm.schedule.Schedule.Step;
import java.util.Arrays;

/**
 * One rank's pass, kept in so little memory that thousands fit, and a cursor in it. Each peer is
 * told by its distance from the last, so the rounds of a ring are all alike, and are kept once with
 * a count. Neighbouring copies and reductions become one stretch of work.
 */
@SuppressWarnings("EnumOrdinal") // The numbers never leave this class.
final class RecordedSchedule {
  enum Kind {
    SEND,
    RECEIVE,
    WORK,
    AWAIT
  }

  private static final Kind[] KINDS = Kind.values();

  /** An entry is a kind, then: a distance and bytes; steps and bytes; or a count of rounds. */
  private static final int WIDTH = 3;

  private final int ranks;
  private int[] entries = new int[8 * WIDTH];
  private int length;
  private int at;
  private int roundStart;
  private int repeats;
  private int peer;

  RecordedSchedule(int ranks) {
    this.ranks = ranks;
  }

  /** Takes a planned pass, which ends with an await, and moves to its first entry. */
  void load(Schedule schedule) {
    length = 0;
    int previous = 0;
    int current = 0;
    int lastPeer = 0;
    for (int i = 0; i < schedule.length(); i++) {
      Step step = schedule.step(i);
      if (step.action == Action.SEND || step.action == Action.RECEIVE) {
        Kind kind = step.action == Action.SEND ? Kind.SEND : Kind.RECEIVE;
        add(kind, Math.floorMod(step.rank - lastPeer, ranks), step.amount);
        lastPeer = step.rank;
      } else if (step.action != Action.AWAIT) {
        addWork(step.amount * (step.action == Action.COPY ? 1 : schedule.accumulatorBytes()));
      } else if (current > 0
          && Arrays.equals(entries, previous, current - WIDTH, entries, current, length)) {
        length = current;
        entries[current - WIDTH + 1]++;
      } else {
        add(Kind.AWAIT, 1, 0);
        previous = current;
        current = length;
      }
    }
    at = 0;
    roundStart = 0;
    repeats = 0;
    peer = 0;
  }

  private void addWork(long bytes) {
    if (length == 0 || KINDS[entries[length - WIDTH]] != Kind.WORK) {
      add(Kind.WORK, 0, 0);
    }
    entries[length - 2]++;
    entries[length - 1] += Math.toIntExact(bytes);
  }

  private void add(Kind kind, int number, long bytes) {
    if (length == entries.length) {
      entries = Arrays.copyOf(entries, 2 * length);
    }
    entries[length++] = kind.ordinal();
    entries[length++] = number;
    entries[length++] = Math.toIntExact(bytes);
  }

  boolean isOver() {
    return at == length;
  }

  Kind kind() {
    return KINDS[entries[at]];
  }

  int peer() {
    return (peer + entries[at + 1]) % ranks;
  }

  int steps() {
    return entries[at + 1];
  }

  int bytes() {
    return entries[at + 2];
  }

  void advance() {
    if (kind() == Kind.SEND || kind() == Kind.RECEIVE) {
      peer = peer();
    } else if (kind() == Kind.AWAIT) {
      if (++repeats < entries[at + 1]) {
        at = roundStart;
        return;
      }
      repeats = 0;
      roundStart = at + WIDTH;
    }
    at += WIDTH;
  }
}
