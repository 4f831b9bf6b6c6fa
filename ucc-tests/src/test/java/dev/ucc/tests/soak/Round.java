package dev.ucc.tests.soak;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;

/** One job of the soak: a workload, a fault at a random moment, and the checks of what follows. */
final class Round {
  /** What befalls the victim. */
  enum Fault {
    KILL,
    KILL_JOINING,
    EXIT,
    CLOSE,
    FREEZE,
    PAUSE,
    DELAY
  }

  /** Consecutive seeds take these in turn, so that a short soak has every fault. */
  private static final List<Fault> FAULTS =
      List.of(
          Fault.KILL,
          Fault.FREEZE,
          Fault.EXIT,
          Fault.PAUSE,
          Fault.KILL_JOINING,
          Fault.CLOSE,
          Fault.KILL,
          Fault.FREEZE,
          Fault.DELAY);

  private static final int FREEZE_TIMEOUT_MILLIS = 800;

  final Fault fault;
  private final SplittableRandom random;
  private final Layout layout;
  private final int victim;
  private final int momentMillis;
  private final List<SoakProcess> processes;
  private final Path folder;

  Round(long seed, List<SoakProcess> pool, Path folder) {
    random = new SplittableRandom(seed);
    fault = FAULTS.get(Math.floorMod(seed, FAULTS.size()));
    layout = List.of(Layout.values()).get(random.nextInt(Layout.values().length));
    processes =
        pool.subList(0, random.nextInt(layout == Layout.HIERARCHY ? 3 : 2, pool.size() + 1));
    victim = random.nextInt(processes.size());
    // Early moments are favoured, since links and segments are made then.
    momentMillis = random.nextInt(fault == Fault.KILL_JOINING ? 16 : 8 << random.nextInt(8));
    this.folder = folder;
  }

  /**
   * Returns the nanoseconds from the fault until the last survivor knew of it, or 0 for a fault
   * that is no failure.
   *
   * @throws AssertionError if a check fails
   */
  long run() throws InterruptedException {
    long detectionNanos;
    try (SoakRankJob job = new SoakRankJob(processes)) {
      var joining = job.startJoining(layout, "UCC_TL_SHM_DIR=" + folder);
      detectionNanos = fault == Fault.KILL_JOINING ? killJoining(job, joining) : work(job, joining);
    }
    checkNothingIsLeft();
    return detectionNanos;
  }

  private long killJoining(SoakRankJob job, List<CompletableFuture<Outcome>> joining)
      throws InterruptedException {
    Thread.sleep(momentMillis);
    long faultNanos = System.nanoTime();
    processes.get(victim).kill();
    job.store().rankExited(victim, "was killed");
    List<CompletableFuture<Outcome>> ends = new ArrayList<>();
    for (int rank : job.allBut(victim)) {
      ends.add(
          joining
              .get(rank)
              .thenCompose(joined -> joined.isOk() ? job.ask(rank, "barrier") : joining.get(rank)));
    }
    return checkBlame(ends, PeerFailedException.class) - faultNanos;
  }

  private long work(SoakRankJob job, List<CompletableFuture<Outcome>> joining)
      throws InterruptedException {
    SoakRankJob.succeed(joining);
    var survivors = new ArrayList<>(job.ask(job.all(), "work", "" + random.nextInt()));
    var victims = List.of(survivors.remove(victim));
    job.run(random.nextInt(processes.size()), "delay", "" + random.nextInt(100));
    Thread.sleep(momentMillis);
    SoakProcess process = processes.get(victim);
    long faultNanos = System.nanoTime();
    switch (fault) {
      case PAUSE, DELAY -> {
        hold(job, random.nextInt(1800));
        job.run(victim, "stop");
        SoakRankJob.succeed(survivors);
        SoakRankJob.succeed(victims);
        return 0;
      }
      case FREEZE -> {
        process.freeze();
        SoakRankJob.succeed(job.ask(job.allBut(victim), "timeout", "" + FREEZE_TIMEOUT_MILLIS));
      }
      case CLOSE -> job.run(victim, "close");
      case EXIT -> SoakRankJob.await(List.of(job.ask(victim, "exit")));
      default -> process.kill();
    }
    long knownNanos =
        checkBlame(
            survivors,
            fault == Fault.FREEZE ? CollectiveTimeoutException.class : PeerFailedException.class);
    if (fault == Fault.FREEZE) {
      process.thaw();
    } else if (fault == Fault.EXIT) {
      process.kill();
    }
    Outcome own = SoakRankJob.await(victims).getFirst();
    check(!own.isOk() && !own.is(AssertionError.class), "the victim ended with " + own);
    return knownNanos - faultNanos;
  }

  private void hold(SoakRankJob job, int millis) throws InterruptedException {
    if (fault == Fault.DELAY) {
      job.run(victim, "delay", "" + millis);
      Thread.sleep(millis / 2);
    } else {
      processes.get(victim).freeze();
      Thread.sleep(millis);
      processes.get(victim).thaw();
    }
  }

  /**
   * Returns when the last survivor failed. A timeout also lists the ranks that are held up in an
   * earlier call, but must call only the victim frozen.
   */
  private long checkBlame(
      List<CompletableFuture<Outcome>> survivors, Class<? extends Throwable> exception) {
    List<Outcome> outcomes = SoakRankJob.await(survivors);
    for (Outcome outcome : outcomes) {
      check(outcome.is(exception) && outcome.ranks().contains(victim), "a survivor got " + outcome);
      for (String line : outcome.text().lines().toList()) {
        check(
            !line.contains("does not answer") || line.startsWith("  rank " + victim + " "),
            "a wrong rank was blamed: " + outcome);
      }
    }
    return outcomes.stream().mapToLong(Outcome::nanos).max().orElseThrow();
  }

  private void checkNothingIsLeft() {
    for (SoakProcess process : processes) {
      if (process.isAlive()) {
        String held = SoakRankJob.succeed(List.of(process.ask("", "holdings"))).getFirst();
        check(held.equals("[]"), "process " + process.pid() + " still holds " + held);
        check(process.output().isEmpty(), "a rank logged " + process.output());
      }
    }
    if (!files().isEmpty() && !processes.get(victim).isAlive()) {
      String mark = "-" + processes.get(victim).pid() + "-";
      check(files().stream().allMatch(name -> name.contains(mark)), "survivors left " + files());
      Ucc.builder().set("UCC_TL_SHM_DIR", folder.toString()).runLocal(2, Team::barrier);
    }
    check(files().isEmpty(), "files are left: " + files());
  }

  private List<String> files() {
    return List.of(folder.toFile().list());
  }

  private static void check(boolean condition, String problem) {
    if (!condition) {
      throw new AssertionError(problem);
    }
  }

  @Override
  public String toString() {
    return "%s rank %d of %d on %s at %d ms"
        .formatted(fault, victim, processes.size(), layout, momentMillis);
  }
}
