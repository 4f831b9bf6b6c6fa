package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The pairs of members that reach the lighthouse but not each other. For a while one of each pair
 * is left out. Then all are tried together again, and the while doubles each time that fails.
 */
final class UnreachablePairs {
  private static final int FIRST_PAUSE_HEARTBEATS = 4;
  private static final int MAX_PAUSE_HEARTBEATS = 24;

  private record Pair(MemberSession reporter, MemberSession suspect) {
    boolean has(MemberSession seat) {
      return reporter.equals(seat) || suspect.equals(seat);
    }
  }

  private final long heartbeatNanos;
  private final Set<Pair> pairs = new LinkedHashSet<>();
  private boolean suspected;
  private long sinceNanos;
  private int pauseHeartbeats;

  UnreachablePairs(long heartbeatNanos) {
    this.heartbeatNanos = heartbeatNanos;
  }

  /** Takes a blame. One alone may be the echo of another failure, so it takes two in a row. */
  void suspect(MemberSession reporter, MemberSession suspect, long nowNanos) {
    if (suspected || !pairs.isEmpty()) {
      add(reporter, suspect, nowNanos);
    }
    suspected = true;
  }

  void add(MemberSession reporter, MemberSession suspect, long nowNanos) {
    if (pairs.isEmpty()) {
      pauseHeartbeats = FIRST_PAUSE_HEARTBEATS;
    } else if (!isPaused(nowNanos)) {
      pauseHeartbeats = Math.min(2 * pauseHeartbeats, MAX_PAUSE_HEARTBEATS);
    }
    pairs.add(new Pair(reporter, suspect));
    sinceNanos = nowNanos;
  }

  void committed(List<MemberSession> seats) {
    suspected = false;
    if (!pairs.isEmpty()) {
      pairs.removeIf(pair -> seats.contains(pair.reporter()) && seats.contains(pair.suspect()));
    }
  }

  void forget(MemberSession seat) {
    pairs.removeIf(pair -> pair.has(seat));
  }

  private boolean isPaused(long nowNanos) {
    return (nowNanos - sinceNanos) / pauseHeartbeats < heartbeatNanos;
  }

  /** Returns few members that include one of each pair, and never all holders of the state. */
  Set<MemberSession> leftOut(Collection<MemberSession> seats, StateVersion head, long nowNanos) {
    if (pairs.isEmpty() || !isPaused(nowNanos)) {
      return Set.of();
    }
    Set<MemberSession> out = new HashSet<>();
    List<MemberSession> holders = new ArrayList<>(seats);
    holders.removeIf(seat -> !head.exists() || !seat.state.equals(head));
    List<Pair> open = new ArrayList<>(pairs);
    while (!open.isEmpty()) {
      MemberSession worst =
          open.stream()
              .flatMap(pair -> Stream.of(pair.suspect(), pair.reporter()))
              .filter(seat -> !holders.equals(List.of(seat)))
              .max(
                  Comparator.<MemberSession>comparingLong(
                          seat -> open.stream().filter(p -> p.has(seat)).count())
                      .thenComparing(seat -> !holders.contains(seat)))
              .orElseThrow();
      out.add(worst);
      holders.remove(worst);
      open.removeIf(pair -> pair.has(worst));
    }
    return out;
  }
}
