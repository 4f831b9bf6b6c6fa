package dev.ucc.mpi.core;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.TeamAbortedException;
import dev.ucc.UccException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.Thread.UncaughtExceptionHandler;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Ends the whole job, for an abort, a fatal error or an uncaught exception.
 *
 * <p>The rank at fault prints why, and aborts its teams with a notice that gives the exit status. A
 * rank whose call fails with that notice passes it on, and exits silently with the same status. So
 * the user sees the first cause alone, and a launcher sees one status whichever rank exits first.
 */
final class JobAbort {
  private static final String NOTICE = "the MPI job ends with status ";

  /** How long telling the others may take: another thread may hold the context, or be stuck. */
  private static final Duration FAREWELL = Duration.ofMillis(500);

  private static final long WATCH_NANOS = 1_000_000_000;

  private final Thread watcher =
      Thread.ofPlatform().name("ucc-mpi-abort").daemon().unstarted(this::watchForAbort);
  private volatile boolean released;
  private final Context context;
  private final Collection<CommTeam> teams;
  private final AtomicBoolean begun = new AtomicBoolean();
  private final UncaughtExceptionHandler own = this::uncaught;
  private final @Nullable UncaughtExceptionHandler earlier =
      Thread.getDefaultUncaughtExceptionHandler();

  JobAbort(Context context, Collection<CommTeam> teams) {
    this.context = context;
    this.teams = teams;
  }

  /** Starts to catch uncaught exceptions, and to look for other ranks' aborts. */
  void begin() {
    Thread.setDefaultUncaughtExceptionHandler(own);
    watcher.start();
  }

  /**
   * A rank that computes makes no call that could fail, and a launcher ends none after status 0.
   */
  private void watchForAbort() {
    try {
      while (!released) {
        LockSupport.parkNanos(WATCH_NANOS);
        var _ = context.world().tryProbe(Team.NO_RANK, 0);
      }
    } catch (RuntimeException e) {
      if (!released) {
        consider(Errors.describe("abort", e), false);
      }
    }
  }

  void release() {
    released = true;
    LockSupport.unpark(watcher);
    if (own.equals(Thread.getDefaultUncaughtExceptionHandler())) {
      Thread.setDefaultUncaughtExceptionHandler(earlier);
    }
  }

  void abort(int code) {
    end(code, report("called abort with code " + code + "\n"));
  }

  /** Returns only if the error is not fatal, and the job is not ending for another reason. */
  void consider(MpiError error, boolean fatal) {
    if (begun.get()) {
      awaitEnd();
    } else if (error.getCause() instanceof TeamAbortedException abort) {
      Matcher notice = Pattern.compile(NOTICE + "(-?\\d+)").matcher(abort.reason().orElse(""));
      if (notice.matches()) {
        end(Integer.parseInt(notice.group(1)), null);
      }
    }
    if (fatal) {
      end(error.getErrorClass(), report("ends the job for an error: " + trace(error)));
    }
  }

  private void uncaught(Thread thread, Throwable thrown) {
    String words = "";
    try {
      if (earlier != null) {
        earlier.uncaughtException(thread, thrown);
      }
      words =
          report(
              "ends the job for an exception in thread \"%s\": %s"
                  .formatted(thread.getName(), trace(thrown)));
    } finally {
      end(1, words);
    }
  }

  private String report(String what) {
    return "MPI rank " + context.world().rank() + " " + what;
  }

  private static String trace(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  /** Never returns. Takes what to print, or null if another rank has said why. */
  private void end(int status, @Nullable String report) {
    if (begun.getAndSet(true)) {
      awaitEnd();
    }
    try {
      System.out.flush();
      System.err.print(report == null ? "" : report);
      System.err.flush();
      Thread.interrupted();
      Thread.ofPlatform().name("ucc-mpi-ending").daemon().start(() -> tell(status)).join(FAREWELL);
      if (report == null) {
        Thread.sleep(FAREWELL); // A launcher names the rank that exits first.
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      // As with a native MPI, no shutdown hook runs: one that calls MPI would never return.
      Runtime.getRuntime().halt(status);
    }
  }

  private void tell(int status) {
    for (CommTeam traffic : teams) {
      traffic.team().abort(NOTICE + status);
    }
    try {
      context.close();
    } catch (UccException _) {
      // The job ends for the reason that was given.
    }
  }

  private static void awaitEnd() {
    while (true) {
      Thread.interrupted();
      LockSupport.park();
    }
  }
}
