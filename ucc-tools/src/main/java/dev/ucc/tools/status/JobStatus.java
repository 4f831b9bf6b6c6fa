package dev.ucc.tools.status;

import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.JobReport;
import dev.ucc.monitor.RankState;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** A job at one moment: its ranks' states and, if it is managed, its lighthouse's view. */
public final class JobStatus {
  /** A straggler has cost the others at least this share of the run. */
  private static final double STRAGGLER_SHARE = 0.05;

  final String title;
  final List<RankState> ranks;
  final Optional<Snapshot> managed;
  final JobReport report;
  private final long[] waited;

  public JobStatus(String title, List<RankState> ranks, Optional<Snapshot> managed) {
    this.title = title;
    this.ranks = ranks;
    this.managed = managed;
    report = new JobReport(ranks);
    waited =
        ranks.stream().filter(RankState::hasAnswered).mapToLong(RankState::waitedNanos).toArray();
  }

  /** Returns how much longer than this rank the others have waited, on average. */
  long delayNanos(RankState rank) {
    long own = rank.waitedNanos();
    return !rank.hasAnswered() || waited.length < 2
        ? 0
        : LongStream.of(waited).map(other -> Math.max(0, other - own)).sum() / (waited.length - 1);
  }

  /** Returns the rank that holds the others up most, if that matters. */
  Optional<RankState> straggler() {
    return ranks.stream()
        .filter(RankState::hasAnswered)
        .min(Comparator.comparingLong(RankState::waitedNanos))
        .filter(rank -> delayNanos(rank) > STRAGGLER_SHARE * rank.totals().runNanos());
  }

  /** Returns for how long the rank has been in its current call. */
  static long callNanos(RankState rank) {
    return rank.waits().isEmpty() ? 0 : rank.waits().getFirst().nanos();
  }

  /** Returns where the ranks are, in a screen's worth of indented lines. */
  public String describeBriefly() {
    return report.describe(JobReport.Limits.BRIEF);
  }

  public boolean isEmpty() {
    return ranks.isEmpty();
  }
}
