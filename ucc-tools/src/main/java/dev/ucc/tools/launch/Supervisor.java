package dev.ucc.tools.launch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ucc.tools.output.JobOutput;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;

/**
 * Starts and restarts a job's ranks, and decides when the job is over and with what status. Other
 * threads only post events; the one that calls {@link #run} makes every decision.
 */
final class Supervisor {
  /** How long the other ranks have to report a failure in their own words. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private static final int TIMED_OUT = 124;
  private static final int BROKEN_PIPE = Exit.SIGNALLED + 13;

  /** Stands for any signal. The JVM is shutting down by then, with that signal's own status. */
  private static final int INTERRUPTED = Exit.SIGNALLED + 2;

  private sealed interface Event {}

  private record Exited(Exit exit) implements Event {}

  private record OutputFailed(IOException cause) implements Event {}

  private record Stopped() implements Event {}

  private final Job job;
  private final JobServices services;
  private final LocalHost host;
  private final StopSignal signal;
  private final JobOutput output;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final BitSet running = new BitSet();
  private final int[] restarts;

  /** The status of the first thing that went wrong, and 0 until then. */
  private int status;

  Supervisor(Job job, JobServices services, LocalHost host, StopSignal signal) {
    this.job = job;
    this.services = services;
    this.restarts = new int[job.ranks()];
    this.host = host;
    this.signal = signal;
    this.output = new JobOutput(job.tagOutput(), cause -> events.add(new OutputFailed(cause)));
  }

  /** Runs the job until nothing of it is left, and returns its status. */
  int run() throws InterruptedException {
    boolean succeeded = false;
    try {
      long startNanos = System.nanoTime();
      if (startRanks()) {
        watch(startNanos);
      }
      succeeded = status == 0;
    } finally {
      host.end(succeeded);
    }
    output.drain();
    // The last of the output can be lost after the last rank has gone.
    for (Event event : events) {
      if (event instanceof OutputFailed(IOException cause)) {
        outputFailed(cause);
        output.drain();
      }
    }
    return status;
  }

  /** Has {@link #run} end the ranks at once. Any thread may call it. */
  void stop() {
    signal.receive();
    events.add(new Stopped());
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
    Map<String, String> variables = new HashMap<>(services.environment(rank));
    variables.put("UCC_RESTART_COUNT", Integer.toString(restarts[rank]));
    try {
      host.start(rank, rank, variables, output, exit -> events.add(new Exited(exit)));
      running.set(rank);
      return true;
    } catch (IOException e) {
      if (!signal.wasSent()) {
        output.notice("cannot start rank " + rank + ": " + e.getMessage());
      }
      fail(LaunchException.NOT_RUNNABLE);
      return false;
    }
  }

  /** A context takes nobody back, so it is no use to restart a rank that has joined the store. */
  private boolean mayRestart(Exit exit) {
    return exit.status() != 0
        && status == 0
        && restarts[exit.rank()] < job.maxRestarts()
        && !services.store().hasJoined(exit.rank());
  }

  private boolean restart(Exit exit) throws InterruptedException {
    int count = ++restarts[exit.rank()];
    output.noticeAfter(
        exit.rank(), exit + "; restarting it (" + count + " of " + job.maxRestarts() + ")");
    host.endChildren(exit.rank());
    return start(exit.rank());
  }

  /** Returns when all ranks have exited, or when the rest must be ended. */
  private void watch(long startNanos) throws InterruptedException {
    long sinceNanos = startNanos;
    long limitNanos = job.timeout().map(NANOSECONDS::convert).orElse(Long.MAX_VALUE);
    while (!running.isEmpty()) {
      switch (events.poll(limitNanos - (System.nanoTime() - sinceNanos), NANOSECONDS)) {
        case Exited(Exit exit) -> {
          if (signal.wasSent()) {
            fail(INTERRUPTED);
            return;
          }
          running.clear(exit.rank());
          if (mayRestart(exit)) {
            if (!restart(exit)) {
              return;
            }
            continue;
          }
          services.store().rankExited(exit.rank(), exit.how());
          if (exit.status() != 0 && status == 0) {
            sinceNanos = System.nanoTime();
            limitNanos = GRACE.toNanos();
          }
          rankExited(exit);
        }
        case OutputFailed(IOException cause) -> {
          outputFailed(cause);
          return;
        }
        case Stopped() -> {
          fail(INTERRUPTED);
          return;
        }
        case null -> {
          output.notice(
              status == 0
                  ? "the job reached its timeout; ending " + runningRanks()
                  : "ending "
                      + runningRanks()
                      + ", still running "
                      + GRACE.toSeconds()
                      + " s later");
          fail(TIMED_OUT);
          return;
        }
      }
    }
  }

  /** Names the first rank to fail, and any that then fails in another way. */
  private void rankExited(Exit exit) {
    if (exit.status() == 0 || exit.status() == status) {
      return;
    }
    output.noticeAfter(exit.rank(), exit + whyNotRestarted(exit.rank()));
    fail(exit.status());
  }

  private String whyNotRestarted(int rank) {
    if (job.maxRestarts() == 0 || status != 0) {
      return "";
    }
    return restarts[rank] == job.maxRestarts()
        ? "; it has no restart left"
        : "; not restarting it: it called Ucc.init(), and only a Manager can rejoin a job";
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

  private void fail(int cause) {
    if (status == 0) {
      status = cause;
    }
  }

  private String runningRanks() {
    return running.stream()
        .mapToObj(Integer::toString)
        .collect(Collectors.joining(", ", running.cardinality() == 1 ? "rank " : "ranks ", ""));
  }
}
