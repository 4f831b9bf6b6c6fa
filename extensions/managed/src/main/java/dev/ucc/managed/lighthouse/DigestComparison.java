package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.QuorumMessage.Compared;
import dev.ucc.managed.protocol.QuorumMessage.Digest;
import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The digests that the holders of one version have offered, and which of them have drifted. */
final class DigestComparison {
  private final Map<MemberSession, Digest> digests = new LinkedHashMap<>();

  void add(MemberSession seat, Digest digest) {
    digests.put(seat, digest);
  }

  boolean isEmpty() {
    return digests.isEmpty();
  }

  /** Returns whether no more digests will come. A member offers its own before it asks. */
  boolean isComplete(Collection<MemberSession> seats, StateVersion head) {
    return seats.stream()
        .noneMatch(
            seat ->
                seat.regular
                    && seat.state.equals(head)
                    && !seat.asking
                    && !digests.containsKey(seat));
  }

  /** Tells each member the result, and starts afresh. Returns words on who differs, if any does. */
  String conclude(StateVersion head) {
    Map<Long, List<MemberSession>> byValue = new HashMap<>();
    digests.forEach(
        (seat, digest) ->
            byValue.computeIfAbsent(digest.value(), _ -> new ArrayList<>()).add(seat));
    byValue.remove(0L);
    Comparator<List<MemberSession>> weight =
        Comparator.<List<MemberSession>>comparingInt(List::size)
            .thenComparing(this::hasOneThatGoesOn);
    List<List<MemberSession>> groups = byValue.values().stream().sorted(weight.reversed()).toList();
    boolean tie = groups.size() > 1 && weight.compare(groups.get(0), groups.get(1)) == 0;
    List<MemberSession> drifted = groups.stream().skip(tie ? 0 : 1).flatMap(List::stream).toList();
    String detail = drifted.isEmpty() ? "" : describe(drifted, tie, head.step());
    for (MemberSession seat : digests.keySet()) {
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

  private boolean hasOneThatGoesOn(List<MemberSession> group) {
    return group.stream().anyMatch(seat -> !Objects.requireNonNull(digests.get(seat)).closing());
  }

  private static String describe(List<MemberSession> drifted, boolean tie, long step) {
    String names = MemberId.names(drifted.stream().map(MemberSession::peer).toList());
    return (tie
                ? "the states of %s differ at step %s, and none has a majority."
                : "the state of %s has drifted from the others' at step %s, and theirs replaces it.")
            .formatted(names, step)
        + " Each member must apply a step in the same way, and save equal states as equal bytes";
  }
}
