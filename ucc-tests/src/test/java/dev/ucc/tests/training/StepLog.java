package dev.ucc.tests.training;

import dev.ucc.tests.training.Entry.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Checks the members' logs against each other, and against a replay of the job in one thread.
 * Entries may come in any order but each member's own. Thread-safe.
 */
final class StepLog {
  private final int founders;
  private final Map<Integer, Entry> latest = new HashMap<>();
  private final TreeMap<Long, Entry> commits = new TreeMap<>();
  private final Set<Long> aborted = new HashSet<>();
  private final List<Entry> unreplayed = new ArrayList<>();
  private final Map<Long, Long> digests = new HashMap<>();
  private final List<String> faults = new ArrayList<>();
  private Model replay;
  private long replayed;

  /** The job starts from the weights of one of the processes 1 to {@code founders}. */
  StepLog(int founders) {
    this.founders = founders;
  }

  synchronized void add(Entry entry) {
    Entry previous = latest.put(Entry.processOf(entry.attempt()), entry);
    long before = previous == null ? 0 : previous.step();
    switch (entry.kind()) {
      case COMMIT -> {
        require(entry.step() == before + 1, "a commit is not the member's next step", entry);
        Entry first = commits.computeIfAbsent(entry.step(), _ -> entry);
        require(
            first.contributors().equals(entry.contributors()),
            "two groups committed one step: " + first,
            entry);
      }
      case ABORT -> {
        require(entry.step() == before, "a failed step was counted", entry);
        aborted.add(entry.attempt());
      }
      case LOAD -> require(entry.step() >= before, "a member was set back", entry);
    }
    if (entry.step() > 0) {
      unreplayed.add(entry);
    }
  }

  /** Returns what is wrong so far. The logs must have been read up to {@code step}. */
  synchronized List<String> check(long step) {
    for (; replayed < step; replayed++) {
      Entry commit = commits.get(replayed + 1);
      if (commit == null) {
        faults.add("nobody committed step " + (replayed + 1));
        break;
      }
      if (replay == null) {
        replay = new Model(founderOf(commit));
      }
      replay.replay(commit.contributors());
      digests.put(commit.step(), replay.digest());
    }
    for (Entry entry : unreplayed) {
      if (entry.step() <= replayed) {
        require(
            digests.get(entry.step()) == entry.digest(),
            "the weights are not those of the committed steps",
            entry);
      }
    }
    unreplayed.removeIf(entry -> entry.step() <= replayed);
    for (Entry commit : commits.values()) {
      for (long attempt : commit.contributors()) {
        require(!aborted.contains(attempt), "the decisions differ: " + attempt + " failed", commit);
      }
    }
    return List.copyOf(faults);
  }

  /**
   * Forgets the steps after a checkpoint, which alone may be repeated. All members must be dead.
   */
  synchronized void goBack(long step) {
    check(step);
    commits.tailMap(step, false).clear();
    unreplayed.clear();
    replay = null;
    replayed = 0;
  }

  private int founderOf(Entry firstCommit) {
    return IntStream.rangeClosed(1, founders)
        .filter(
            process -> {
              Model model = new Model(process);
              model.replay(firstCommit.contributors());
              return model.digest() == firstCommit.digest();
            })
        .findFirst()
        .orElse(1);
  }

  /** Returns a process's last entry if that is a commit, and else null. */
  synchronized Entry lastCommit(int process) {
    Entry entry = latest.get(process);
    return entry != null && entry.kind() == Kind.COMMIT ? entry : null;
  }

  synchronized long lastStep() {
    return commits.isEmpty() ? 0 : commits.lastKey();
  }

  private void require(boolean condition, String fault, Entry entry) {
    if (!condition && faults.size() < 10) {
      faults.add(fault + ": " + entry);
    }
  }
}
