package dev.ucc.core.context;

import dev.ucc.core.collective.CallCounts;
import dev.ucc.core.failure.FailureNews;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.RankInfo;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Traffic;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.team.Teams;
import dev.ucc.monitor.Inspectable;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.ThreadStack;
import dev.ucc.monitor.Wait;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** Says what one context is doing and has done. Its methods take the progress lock themselves. */
final class Inspection implements Inspectable {
  /** A user's operator or a transport may keep the lock for any time. */
  private static final long LOCK_NANOS = 300_000_000;

  private static final int MAX_WAITS = 16;

  private final long startNanos = System.nanoTime();
  private final Thread owner = Thread.currentThread();
  private final JobInfo job;
  private final Engine engine;
  private final LinkTable network;
  private final Teams teams;
  private final FailureNews news;
  private final CallCounts counts;
  private volatile boolean wholeProcess;

  Inspection(
      JobInfo job,
      Engine engine,
      LinkTable network,
      Teams teams,
      FailureNews news,
      CallCounts counts) {
    this.job = job;
    this.engine = engine;
    this.network = network;
    this.teams = teams;
    this.news = news;
    this.counts = counts;
  }

  /** Says that all threads of this JVM are this rank's, and not only the one that has joined. */
  void coverProcess() {
    wholeProcess = true;
  }

  Counts statistics() {
    engine.enter();
    try {
      return counts(traffic());
    } finally {
      engine.exit();
    }
  }

  private Traffic traffic() {
    Traffic traffic = new Traffic();
    network.addTo(traffic);
    teams.addTo(traffic);
    return traffic;
  }

  private Counts counts(Traffic traffic) {
    return new Counts(
        job.rank(),
        network.connections(),
        traffic.sent(_ -> true),
        traffic.received(),
        traffic.sent(peer -> job.host(peer) != job.host(job.rank())),
        counts.snapshot(),
        Duration.ofNanos(engine.waitedNanos()),
        System.nanoTime() - startNanos);
  }

  /** Returns the unfinished operations, or none if the lock is not to be had. */
  List<Wait> waits() {
    if (!engine.tryEnter(LOCK_NANOS)) {
      return List.of();
    }
    try {
      return blockingFirst();
    } finally {
      engine.exit();
    }
  }

  private List<Wait> blockingFirst() {
    return news.detectors().stream()
        .flatMap(detector -> detector.waits().stream())
        .sorted(
            Comparator.comparing((Wait wait) -> !wait.blocking())
                .thenComparingLong(wait -> -wait.nanos()))
        .limit(MAX_WAITS)
        .toList();
  }

  @Override
  public RankState inspect(boolean withStacks) {

    if (!engine.tryEnter(LOCK_NANOS)) {
      return RankState.unknown(job.rank(), "busy inside a call, as in an operator or a transport")
          .withThreads(threads(withStacks));
    }
    try {
      Traffic traffic = traffic();
      Counts now = counts(traffic);
      RankInfo own = job.info(job.rank());
      return new RankState(
          job.rank(),
          "rank " + job.rank(),
          "",
          own.hostName(),
          own.pid(),
          new RankState.Totals(
              now.calls(),
              now.bytesSent(),
              now.bytesReceived(),
              now.runNanos(),
              engine.waitedNanos()),
          traffic.sentTo(),
          teams.callsStarted(),
          blockingFirst(),
          threads(withStacks));
    } finally {
      engine.exit();
    }
  }

  /** Under the lock no call begins or ends, so the stacks agree with the waits. */
  private List<ThreadStack> threads(boolean wanted) {
    return wanted ? ThreadStack.capture(owner, wholeProcess) : List.of();
  }
}
