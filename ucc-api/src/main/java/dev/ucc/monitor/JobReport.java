package dev.ucc.monitor;

import dev.ucc.config.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says in words where a job's ranks are. Ranks with equal stacks share one entry. */
public final class JobReport {
  private static final int MAX_NAMED = 5;

  /** How much of each thing a report shows. */
  public record Limits(int groups, int calls, int threads, int frames) {
    /** Fits a screen, however many ranks there are. */
    public static final Limits BRIEF = new Limits(6, 3, 3, 8);

    public static final Limits FULL = new Limits(4096, 16, 16, 48);
  }

  private record Place(String condition, boolean inCall, List<List<String>> stacks) {
    static Place of(RankState state) {
      return new Place(
          state.condition(),
          !state.waits().isEmpty(),
          state.threads().stream().map(ThreadStack::frames).toList());
    }
  }

  private final List<RankState> ranks;
  private final WaitGraph graph;
  private final Map<Integer, RankState> byRank = new HashMap<>();

  public JobReport(List<RankState> ranks) {
    this.ranks = ranks;
    graph = new WaitGraph(ranks);
    ranks.forEach(state -> byRank.put(state.rank(), state));
  }

  /** Returns the deadlock, if there is one, and then each group of ranks. Lines are indented. */
  public String describe(Limits limits) {
    List<String> lines = new ArrayList<>();
    deadlock().ifPresent(lines::add);
    Map<Place, List<RankState>> places = new LinkedHashMap<>();
    ranks.forEach(
        state -> places.computeIfAbsent(Place.of(state), _ -> new ArrayList<>()).add(state));
    List<List<RankState>> groups = new ArrayList<>(places.values());
    // The cause is most likely with the ranks that wait for nothing, and with the few.
    groups.sort(
        Comparator.comparing((List<RankState> group) -> !group.getFirst().waits().isEmpty())
            .thenComparingInt(List::size));
    groups.stream().limit(limits.groups()).forEach(group -> describe(group, limits, lines));
    List<Integer> rest =
        groups.stream()
            .skip(limits.groups())
            .flatMap(List::stream)
            .map(RankState::rank)
            .sorted()
            .toList();
    if (!rest.isEmpty()) {
      lines.add(names(rest) + ": in other places, which `ucc status --stacks` shows");
    }
    return lines.stream()
        .map(line -> "  " + Words.printable(line))
        .collect(Collectors.joining("\n"));
  }

  private void describe(List<RankState> group, Limits limits, List<String> lines) {
    Map<String, List<Integer>> byActivity = new LinkedHashMap<>();
    group.forEach(
        state ->
            byActivity.computeIfAbsent(activity(state), _ -> new ArrayList<>()).add(state.rank()));
    byActivity.entrySet().stream()
        .limit(limits.calls())
        .forEach(each -> lines.add(names(each.getValue()) + ": " + each.getKey()));
    List<Integer> rest =
        byActivity.values().stream().skip(limits.calls()).flatMap(List::stream).sorted().toList();
    if (!rest.isEmpty()) {
      lines.add(names(rest) + ": in calls with the same stack");
    }
    List<ThreadStack> threads = group.getFirst().threads();
    for (ThreadStack thread : threads.subList(0, Math.min(threads.size(), limits.threads()))) {
      if (threads.size() > 1) {
        lines.add("  thread \"" + thread.name() + "\"");
      }
      thread.frames().stream()
          .limit(limits.frames())
          .forEach(frame -> lines.add("    at " + frame));
    }
  }

  /** Says what a rank is doing, and whom it waits for. */
  public String activity(RankState state) {
    if (!state.hasAnswered()) {
      return state.condition();
    } else if (state.waits().isEmpty()) {
      return state.threads().stream().anyMatch(ThreadStack::inCall)
          ? "in the library, and waiting for no call"
          : "in no call";
    }
    List<Wait> waits = state.waits();
    Wait wait = waits.getFirst();
    List<Integer> needed = wait.number() > 0 ? graph.needs(state.rank(), wait) : List.of();
    return (wait.blocking() ? "in " : "has posted ")
        + wait.call()
        + (needed.isEmpty() ? "" : ", waiting for " + names(needed))
        + (wait.note().isEmpty() ? "" : "; " + wait.note())
        + (waits.size() > 1 ? "; also " + waits.get(1).call() : "")
        + (waits.size() > 2 ? ", and others" : "");
  }

  /** Names a cycle of waits. */
  public Optional<String> deadlock() {
    List<Integer> cycle = graph.cycle();
    if (cycle.isEmpty()) {
      return Optional.empty();
    }
    boolean hasOtherThreads =
        cycle.stream()
            .flatMap(rank -> Objects.requireNonNull(byRank.get(rank)).threads().stream())
            .anyMatch(thread -> !thread.inCall());
    List<String> next =
        new ArrayList<>(cycle.stream().skip(1).limit(MAX_NAMED).map(this::name).toList());
    boolean whole = next.size() == cycle.size() - 1;
    next.add(
        whole
            ? name(cycle.getFirst())
            : "the next, in a ring of " + names(cycle.stream().sorted().toList()));
    return Optional.of(
        (hasOtherThreads ? "Deadlock, unless another thread ends it: " : "Deadlock: ")
            + name(cycle.getFirst())
            + " waits for "
            + String.join(", which waits for ", next)
            + ".");
  }

  private String name(int rank) {
    RankState state = byRank.get(rank);
    return state == null ? "rank " + rank : state.name();
  }

  private String names(List<Integer> some) {
    if (some.stream().allMatch(rank -> name(rank).equals("rank " + rank))) {
      return Words.someRanks(some);
    }
    String first = some.stream().limit(MAX_NAMED).map(this::name).collect(Collectors.joining(", "));
    return some.size() > MAX_NAMED ? first + " and " + (some.size() - MAX_NAMED) + " more" : first;
  }
}
