package dev.ucc.monitor;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Who waits for whom, across all teams and messages of a job. */
public final class WaitGraph {
  /** A shorter wait may be for data that is on its way, or seen a moment before its end. */
  private static final long SETTLED_NANOS = 100_000_000;

  private record Call(long team, long number) {}

  private final Map<Integer, RankState> states = new TreeMap<>();
  private final Map<Call, List<Integer>> absent = new HashMap<>();

  public WaitGraph(List<RankState> ranks) {
    ranks.forEach(state -> states.put(state.rank(), state));
  }

  /** Returns the ranks that a wait needs: all of them, or for {@link Wait#ANYBODY} one. */
  public List<Integer> needs(int rank, Wait wait) {
    if (wait.number() > 0) {
      return behind(new Call(wait.team(), wait.number()));
    } else if (wait.peer() == Wait.ANYBODY) {
      return behind(new Call(wait.team(), Long.MAX_VALUE)).stream()
          .filter(other -> other != rank)
          .toList();
    }
    return wait.peer() == Wait.NOBODY ? List.of() : List.of(wait.peer());
  }

  private List<Integer> behind(Call call) {
    return absent.computeIfAbsent(
        call,
        _ ->
            states.values().stream()
                .filter(
                    state ->
                        state.started().getOrDefault(call.team(), Long.MAX_VALUE) < call.number())
                .map(RankState::rank)
                .toList());
  }

  /** Returns ranks of which each waits for the next, and the last for the first; or none. */
  public List<Integer> cycle() {
    SortedSet<Integer> stuck = new TreeSet<>(states.keySet());
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int rank : List.copyOf(stuck)) {
        if (blocker(rank, stuck).isEmpty()) {
          changed |= stuck.remove(rank);
        }
      }
    }
    if (stuck.isEmpty()) {
      return List.of();
    }
    Set<Integer> path = new LinkedHashSet<>();
    int rank = stuck.first();
    while (path.add(rank)) {
      rank = blocker(rank, stuck).orElseThrow();
    }
    int start = rank;
    return path.stream().dropWhile(each -> each != start).toList();
  }

  /** Returns a stuck rank that holds this one up, if none of its waits can end without such. */
  private Optional<Integer> blocker(int rank, Set<Integer> stuck) {
    Optional<Integer> found = Optional.empty();
    for (Wait wait : Objects.requireNonNull(states.get(rank)).waits()) {
      if (wait.blocking()) {
        List<Integer> needed = needs(rank, wait);
        found = needed.stream().filter(stuck::contains).findFirst();
        if (found.isEmpty()
            || wait.nanos() < SETTLED_NANOS
            || (wait.peer() == Wait.ANYBODY && !stuck.containsAll(needed))) {
          return Optional.empty();
        }
      }
    }
    return found;
  }
}
