package dev.ucc.managed.quorum;

import dev.ucc.managed.quorum.Message.Compared;
import dev.ucc.managed.quorum.Message.Digest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The digests that the holders of one version have offered, and which of them have drifted. */
final class Comparison {
  private final Map<Seat, Digest> digests = new LinkedHashMap<>();

  void add(Seat seat, Digest digest) {
    digests.put(seat, digest);
  }

  boolean isEmpty() {
    return digests.isEmpty();
  }

  /** Returns whether no more digests will come. A member offers its own before it asks. */
  boolean isComplete(Collection<Seat> seats, Version head) {
    return seats.stream()
        .noneMatch(
            seat ->
                seat.regular
                    && seat.state.equals(head)
                    && !seat.asking
                    && !digests.containsKey(seat));
  }

  /** Tells each member the result, and starts afresh. Returns words on who differs, if any does. */
  String conclude(Version head) {
    Map<Long, List<Seat>> byValue = new HashMap<>();
    digests.forEach(
        (seat, digest) ->
            byValue.computeIfAbsent(digest.value(), _ -> new ArrayList<>()).add(seat));
    byValue.remove(0L);
    Comparator<List<Seat>> weight =
        Comparator.<List<Seat>>comparingInt(List::size).thenComparing(this::hasOneThatGoesOn);
    List<List<Seat>> groups = byValue.values().stream().sorted(weight.reversed()).toList();
    boolean tie = groups.size() > 1 && weight.compare(groups.get(0), groups.get(1)) == 0;
    List<Seat> drifted = groups.stream().skip(tie ? 0 : 1).flatMap(List::stream).toList();
    String detail = drifted.isEmpty() ? "" : describe(drifted, tie, head.step());
    for (Seat seat : digests.keySet()) {
      Agreement agreement = drifted.isEmpty() ? Agreement.SAME : Agreement.OTHER_DRIFTED;
      if (drifted.contains(seat)) {
        agreement = tie ? Agreement.TIE : Agreement.DRIFTED;
        seat.drifted();
      }
      seat.line.send(new Compared(head, agreement, detail));
    }
    digests.clear();
    return detail;
  }

  private boolean hasOneThatGoesOn(List<Seat> group) {
    return group.stream().anyMatch(seat -> !Objects.requireNonNull(digests.get(seat)).closing());
  }

  private static String describe(List<Seat> drifted, boolean tie, long step) {
    String names = Peer.names(drifted.stream().map(Seat::peer).toList());
    return (tie
                ? "the states of %s differ at step %s, and none has a majority."
                : "the state of %s has drifted from the others' at step %s, and theirs replaces it.")
            .formatted(names, step)
        + " Each member must apply a step in the same way, and save equal states as equal bytes";
  }
}
