package dev.ucc.tools.launch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ucc.config.Words;
import dev.ucc.net.OpenFiles;
import dev.ucc.tools.output.JobOutput;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Starts and restarts a job's ranks, and decides when the job is over and with what status. Other
 * threads only post events or pass signals on; the one that calls {@link #run} makes every
 * decision.
 */
final class Supervisor implements RemoteHost.Observer {
  /** How long the other ranks have to report a failure in their own words. */
  private static final Duration REPORT_TIME = Duration.ofSeconds(3);

  /** How long unread output may keep the launcher after a timeout or a signal. */
  private static final Duration OUTPUT_TIME = Duration.ofSeconds(3);

  /** The signals that {@link #signalled} takes. */
  static final List<String> SIGNALS = List.of("HUP", "INT", "TERM", "USR1", "USR2");

  private static final int TIMED_OUT = 124;
  private static final int BROKEN_PIPE = Exit.SIGNALLED + 13;

  /** Stands for any signal, until {@link #run} returns that signal's own status. */
  private static final int INTERRUPTED = Exit.SIGNALLED + 2;

  private sealed interface Event {}

  private record Exited(Exit exit) implements Event {}

  private record OutputFailed(IOException cause) implements Event {}

  private record HostReady() implements Event {}

  private record HostFailed(RemoteHost host, int status, String message) implements Event {}

  private record Stopped() implements Event {}

  private record Asked() implements Event {}

  private final Job job;
  private final JobServices services;
  private final JobObserver observer;
  private final JobHosts fleet;
  private final StopSignal signal;
  private final JobOutput output;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final BitSet running = new BitSet();
  private final int[] restarts;

  /** The status of the first thing that went wrong, and 0 until then. */
  private volatile int status;

  /** The ranks whose failure has set the status. A restart or a shrunk team can make up for it. */
  private final BitSet failed = new BitSet();

  /** Whether something has gone wrong that nothing can make up for. */
  private volatile boolean beyondRecovery;

  /** The status of the first rank that the job has gone on without, and 0 until then. */
  private int leftStatus;

  private boolean anySucceeded;
  private boolean hostLost;

  /** Whether USR1 has been passed on, which says that the job's time is running out. */
  private volatile boolean warned;

  private long startNanos;
  private long timeoutNanos;

  /** The time limit in force: the job's own, or after a failure the time to report. */
  private long limitNanos;

  private long sinceNanos;

  /** Whether a second Ctrl-C has cut the grace short. */
  private volatile boolean killed;

  Supervisor(
      Job job,
      JobServices services,
      JobObserver observer,
      JobHosts fleet,
      StopSignal signal,
      OutputStream out) {
    this.observer = observer;
    this.job = job;
    this.services = services;
    this.restarts = new int[job.ranks()];
    this.fleet = fleet;
    this.signal = signal;
    this.output =
        new JobOutput(
            job.tagOutput(),
            job.observation().outputFolder(),
            out,
            cause -> events.add(new OutputFailed(cause)));
  }

  /** Runs the job until nothing of it is left, and returns its status. */
  int run() throws InterruptedException {
    startNanos = System.nanoTime();
    timeoutNanos = job.timeout().map(NANOSECONDS::convert).orElse(Long.MAX_VALUE);
    long endingNanos;
    boolean succeeded = false;
    try {
      sinceNanos = startNanos;
      limitNanos = timeoutNanos;
      if (awaitHosts() && startRanks()) {
        watch();
      }
      succeeded = status == 0;
    } finally {
      endingNanos = System.nanoTime();
      fleet.end(succeeded);
    }
    // A write to a pipe that nobody reads cannot be interrupted, so another thread waits for it.
    Thread writer =
        Thread.ofPlatform().name("uccrun-last-output").daemon().start(this::finishOutput);
    long neededNanos = System.nanoTime();
    while (!writer.join(Duration.ofMillis(100))) {
      long now = System.nanoTime();
      boolean saving =
          !succeeded
              && !killed
              && !fleet.remotes().isEmpty()
              && Duration.ofNanos(now - endingNanos).compareTo(job.grace()) < 0;
      if (saving || (now - startNanos < timeoutNanos && signal.status() == 0)) {
        neededNanos = now;
      } else if (now - neededNanos > OUTPUT_TIME.toNanos()) {
        JobOutput.tryNotice("nobody reads the job's output, so its end is dropped");
        fail(TIMED_OUT);
        break;
      }
    }
    return signal.status() != 0 ? signal.status() : status;
  }

  private void finishOutput() {
    try {
      fleet.awaitRemotes();
      output.drain();
      // The last of the output can be lost after the last rank has gone.
      for (Event event : events) {
        if (event instanceof OutputFailed(IOException cause)) {
          outputFailed(cause);
          output.drain();
        } else if (event instanceof HostFailed failure) {
          hostFailed(failure);
          output.drain();
        }
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /** Takes one of the {@link #SIGNALS}. Any thread may call it. */
  void signalled(String name) {
    switch (name) {
      case "USR1" -> {
        warned = true;
        fleet.hosts().forEach(RankHost::warn);
      }
      case "USR2" -> events.add(new Asked()); // HotSpot has its own use for it, so no rank gets it.
      case "HUP" -> stop(1, false);
      case "INT" -> stop(2, true);
      default -> stop(15, false);
    }
  }

  private void stop(int number, boolean repeatKills) {
    if (signal.receive(number) && repeatKills) {
      killed = true;
      fleet.hosts().forEach(RankHost::kill);
    }
    events.add(new Stopped());
  }

  @Override
  public void ready(RemoteHost host) {
    events.add(new HostReady());
  }

  @Override
  public void failed(RemoteHost host, int cause, String message) {
    events.add(new HostFailed(host, cause, message));
  }

  /** Returns whether all hosts are ready. No rank starts before, so none starts in vain. */
  private boolean awaitHosts() throws InterruptedException {
    if (fleet.remotes().isEmpty()) {
      return true;
    }
    fleet.remotes().forEach(host -> host.connect(this));
    for (int left = fleet.remotes().size(); left > 0; left--) {
      switch (nextEvent()) {
        case HostReady() -> {}
        case HostFailed failure -> hostFailed(failure);
        case Asked() -> {
          output.notice("waiting for " + hosts(host -> !host.isReady()));
          left++;
        }
        case null -> {
          if (status == 0) {
            output.notice("the job reached its timeout, waiting for " + hosts(h -> !h.isReady()));
          }
          fail(TIMED_OUT);
          return false;
        }
        default -> {
          fail(INTERRUPTED);
          return false;
        }
      }
    }
    String homeless = hosts(host -> !host.foundFolder());
    if (status == 0 && !homeless.isEmpty()) {
      output.notice(
          "%s is missing on %s; ranks there start in the home folder"
              .formatted(Path.of("").toAbsolutePath(), homeless));
    }
    return status == 0;
  }

  private String hosts(Predicate<RemoteHost> which) {
    return fleet.remotes().stream()
        .filter(which)
        .map(RemoteHost::name)
        .collect(Collectors.joining(", "));
  }

  private @Nullable Event nextEvent() throws InterruptedException {
    return events.poll(limitNanos - (System.nanoTime() - sinceNanos), NANOSECONDS);
  }

  private boolean startRanks() throws InterruptedException {
    for (int rank = 0; rank < job.ranks(); rank++) {
      if (!start(rank)) {
        return false;
      }
    }
    return true;
  }

  /** Starts a rank, or fails the job and returns false. */
  private boolean start(int rank) throws InterruptedException {
    if (signal.wasSent()) {
      fail(INTERRUPTED);
      return false;
    }
    JobHosts.Seat seat = fleet.seatOf(rank);
    InetSocketAddress store =
        seat.host() instanceof RemoteHost remote
            ? remote.storeAddress()
            : services.store().addresses().getFirst();
    Map<String, String> variables = services.environment(rank, store);
    observer.addVariables(rank, variables);
    variables.put("UCC_RESTART_COUNT", Integer.toString(restarts[rank]));
    variables.put("UCCRUN_RESTARTS_LEFT", Integer.toString(maxRestarts() - restarts[rank]));
    try {
      seat.host()
          .start(rank, seat.localRank(), variables, output, exit -> events.add(new Exited(exit)));
      running.set(rank);
      return true;
    } catch (IOException e) {
      if (!signal.wasSent()) {
        output.notice(
            "cannot start rank " + rank + ": " + OpenFiles.explain(String.valueOf(e.getMessage())));
      }
      fail(LaunchException.NOT_RUNNABLE);
      return false;
    }
  }

  private int maxRestarts() {
    return job.recovery().maxRestarts();
  }

  /** Returns when all ranks have exited, or when the rest must be ended. */
  private void watch() throws InterruptedException {
    while (running.isEmpty() ? recover() : handle(nextEvent())) {}
    if (status == 0 && !anySucceeded) {
      status = leftStatus;
    }
  }

  /** Acts on an event, or on the end of the time limit, and returns whether the job goes on. */
  private boolean handle(@Nullable Event event) throws InterruptedException {
    switch (event) {
      case HostReady() -> {}
      case HostFailed failure -> hostFailed(failure);
      case Exited(Exit exit) -> {
        return exited(exit);
      }
      case OutputFailed(IOException cause) -> {
        outputFailed(cause);
        return false;
      }
      case Asked() -> output.notice("still running: " + names(running));
      case Stopped() -> {
        fail(INTERRUPTED);
        return false;
      }
      case null -> {
        return timeIsUp();
      }
    }
    return true;
  }

  private boolean timeIsUp() throws InterruptedException {
    if (status == 0 || System.nanoTime() - startNanos >= timeoutNanos) {
      output.notice(
          "the job reached its timeout; ending " + names(running) + observer.whereRanksAre());
    } else if (recover()) {
      return true;
    } else {
      output.notice(
          "ending %s, still running %s s later".formatted(names(running), REPORT_TIME.toSeconds()));
    }
    fail(TIMED_OUT);
    return false;
  }

  private boolean exited(Exit exit) throws InterruptedException {
    if (signal.wasSent()) {
      fail(INTERRUPTED);
      return false;
    }
    int rank = exit.rank();
    running.clear(rank);
    // A context takes nobody back, so a rank that has joined the store restarts only with all.
    if (exit.status() != 0
        && status == 0
        && mayRestart(restarts[rank], exit.status())
        && !services.store().hasJoined(rank)) {
      output.noticeAfter(
          rank, "%s; restarting it (%s of %s)".formatted(exit, ++restarts[rank], maxRestarts()));
      fleet.seatOf(rank).host().endChildren(rank);
      return start(rank);
    }
    services.rankEnded(rank, exit.how(), exit.status() == 0);
    if (exit.status() == 0) {
      anySucceeded = true;
    } else if (status == 0
        && services.isManaged()
        && (exit.wasAskedToEnd() || job.recovery().keepGoing())) {
      output.noticeAfter(
          rank, exit + (running.isEmpty() || warned ? "" : "; the others go on without it"));
      leftStatus = leftStatus == 0 ? exit.status() : leftStatus;
    } else {
      // Only the first rank to fail is named, and any that then fails in another way.
      if (exit.status() != status) {
        boolean usedUp = status == 0 && maxRestarts() > 0 && restarts[rank] == maxRestarts();
        output.noticeAfter(rank, exit + (usedUp ? "; it has no restart left" : ""));
      }
      rankFailed(rank, exit.status());
    }
    return true;
  }

  private boolean mayRestart(int count, int cause) {
    return count < maxRestarts() && !(warned && cause == Exit.BY_USR1) && !services.hasLostState();
  }

  /** A host's ranks end with it, and none of them is restarted. */
  private void hostFailed(HostFailed failure) throws InterruptedException {
    BitSet lost = new BitSet();
    running.stream()
        .filter(rank -> fleet.seatOf(rank).host().equals(failure.host()))
        .forEach(lost::set);
    running.andNot(lost);
    hostLost = true;
    if (signal.wasSent()) {
      fail(INTERRUPTED);
    } else if (status == 0 && !lost.isEmpty() && services.isManaged()) {
      output.notice(failure.message() + "; the job goes on without " + names(lost));
      leftStatus = leftStatus == 0 ? failure.status() : leftStatus;
    } else {
      output.notice(failure.message());
      lost.stream().forEach(rank -> rankFailed(rank, failure.status()));
      if (lost.isEmpty()) {
        fail(failure.status());
      }
    }
    lost.stream()
        .forEach(
            rank -> services.rankEnded(rank, "was lost with host " + failure.host().name(), false));
  }

  /** Takes back the failures so far, if something makes up for them, and returns whether it has. */
  private boolean recover() throws InterruptedException {
    if (status == 0 || beyondRecovery) {
      return false;
    } else if (failed.stream().allMatch(services.store()::isLeftOut)) {
      output.notice("the other ranks have shrunk their team to do without " + names(failed));
      leftStatus = leftStatus == 0 ? status : leftStatus;
      resume();
      return true;
    }
    int count = Arrays.stream(restarts).max().orElse(0);
    return services.store().isUsed()
        && !hostLost
        && mayRestart(count, status)
        && restartAll(count + 1);
  }

  private boolean restartAll(int count) throws InterruptedException {
    output.notice("restarting all ranks (%s of %s)".formatted(count, maxRestarts()));
    int cause = status;
    resume();
    for (RankHost host : fleet.hosts()) {
      host.endRanks();
    }
    while (!running.isEmpty()) {
      Event event = nextEvent();
      if (event instanceof Exited(Exit exit)) {
        running.clear(exit.rank());
      } else if (!handle(event) || hostLost) {
        fail(cause);
        return false;
      }
    }
    Arrays.fill(restarts, count);
    services.store().reset();
    anySucceeded = false;
    leftStatus = 0;
    return startRanks();
  }

  private void resume() {
    failed.clear();
    status = 0;
    sinceNanos = startNanos;
    limitNanos = timeoutNanos;
  }

  /** A reader that has seen enough, such as {@code head}, ends any command without a word. */
  private void outputFailed(IOException cause) {
    if ("Broken pipe".equals(cause.getMessage())) {
      fail(BROKEN_PIPE);
    } else {
      output.notice("cannot write the job's output: " + cause.getMessage());
      fail(LaunchException.FAILURE);
    }
  }

  private void rankFailed(int rank, int cause) {
    failed.set(rank);
    setStatus(cause, !job.recovery().keepGoing());
  }

  private void fail(int cause) {
    beyondRecovery = true;
    setStatus(cause, true);
  }

  private void setStatus(int cause, boolean endsOthers) {
    if (status == 0) {
      status = cause;
      if (endsOthers) {
        sinceNanos = System.nanoTime();
        limitNanos = REPORT_TIME.toNanos();
      }
    }
  }

  private static String names(BitSet ranks) {
    return Words.ranks(ranks.stream().boxed().toList());
  }
}
