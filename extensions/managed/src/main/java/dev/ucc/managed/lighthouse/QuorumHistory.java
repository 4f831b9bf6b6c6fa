package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.Snapshot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest quorums and their failures, for people to read. */
final class QuorumHistory {
  private static final int KEPT = 50;
  private static final int MAX_NAMES = 8;
  private static final int MAX_CHARS = 500;

  private record Entry(long nanos, boolean failure, String text) {}

  private final Deque<Entry> entries = new ArrayDeque<>();

  void formed(long step, List<String> names, long nowNanos) {
    String who = names.size() <= MAX_NAMES ? String.join(", ", names) : names.size() + " members";
    add(new Entry(nowNanos, false, "at step " + step + ", a quorum of " + who));
  }

  void broke(String reason, long nowNanos) {
    add(new Entry(nowNanos, true, reason.substring(0, Math.min(reason.length(), MAX_CHARS))));
  }

  private void add(Entry entry) {
    entries.add(entry);
    if (entries.size() > KEPT) {
      entries.remove();
    }
  }

  List<Snapshot.Change> changes(long nowNanos) {
    return entries.stream()
        .map(entry -> new Snapshot.Change(nowNanos - entry.nanos(), entry.failure(), entry.text()))
        .toList();
  }
}
