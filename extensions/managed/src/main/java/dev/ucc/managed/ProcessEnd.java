package dev.ucc.managed;

import dev.ucc.bootstrap.launcher.ExitOnFailure;
import dev.ucc.bootstrap.launcher.SignalHandlers;
import dev.ucc.core.context.LocalRank;
import dev.ucc.managed.member.MemberLog;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.state.Checkpoints;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A member's part in the end of its process. On TERM or USR1, its shutdown hook holds the JVM until
 * the program has finished its step, and the member has saved and left. Thread-safe.
 */
final class ProcessEnd {
  /** The status of a rank that ends because its program hangs, as that of {@code timeout}. */
  static final int HUNG = 124;

  private static final int USR1_STATUS = 128 + 10;
  private static final Duration QUORUM_WAIT = Duration.ofSeconds(2);
  private static final Duration UNWINDING = Duration.ofSeconds(1);
  private static final long LOOK_MILLIS = 20;
  private static final AtomicBoolean TOOK_USR1 = new AtomicBoolean();

  private final QuorumService referee;
  private final @Nullable Checkpoints checkpoints;
  private final Duration patience;
  private final Thread hook = new Thread(null, this::awaitLeaving, "ucc-leave", 0, false);
  private final CountDownLatch left = new CountDownLatch(1);
  private volatile @Nullable Thread stepper;
  private volatile boolean begun;

  /** Takes how long the program may need to finish its step. */
  ProcessEnd(QuorumService referee, @Nullable Checkpoints checkpoints, Duration patience) {
    this.referee = referee;
    this.checkpoints = checkpoints;
    this.patience = patience;
  }

  void install() {
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The manager was made in a shutdown hook.
    }
    if (!System.getProperty("os.name", "").startsWith("Windows") && !TOOK_USR1.getAndSet(true)) {
      SignalHandlers handlers = new SignalHandlers(List.of("USR1"), ProcessEnd::exit);
      if (handlers.replacedAHandler()) {
        handlers.close();
      }
    }
  }

  @SuppressWarnings("SystemExitOutsideMain") // By default the signal would end the process too.
  private static void exit(String signal) {
    System.exit(USR1_STATUS);
  }

  /** Returns whether the process is ending, so that the member must take no further step. */
  boolean hasBegun() {
    return begun;
  }

  /** Notes the thread that takes the steps. */
  void stepsOn(Thread thread) {
    stepper = thread;
  }

  @Nullable Thread stepper() {
    return stepper;
  }

  /** Says that the member has left, and that its checkpoints are safe. */
  void release() {
    left.countDown();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The JVM is shutting down.
    }
  }

  private void awaitLeaving() {
    MemberLog.shutdownHasBegun();
    begun = true;
    Thread thread = stepper;
    long startNanos = System.nanoTime();
    try {
      while (thread != null && !left.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
        Duration waited = Duration.ofNanos(System.nanoTime() - startNanos);
        if (!thread.isAlive() || isExiting(thread) || waited.compareTo(patience) > 0) {
          break;
        } else if (waited.compareTo(QUORUM_WAIT) > 0) {
          referee.withdraw("the process is ending");
        }
      }
      if (thread != null && left.getCount() == 0) {
        var _ = thread.join(UNWINDING);
      } else if (checkpoints != null) {
        var _ = checkpoints.awaitComparison();
        checkpoints.flush();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isExiting(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"));
  }

  /** Returns the error that ends the current thread, which will count as no failure. */
  static JobEndedError unwind(String reason, boolean ownsProcess) {
    JobEndedError error = new JobEndedError(reason);
    LocalRank rank = LocalRank.current();
    if (rank != null) {
      rank.endQuietlyOn(error);
    } else if (ownsProcess || ExitOnFailure.isMain(Thread.currentThread())) {
      ExitOnFailure.exitQuietlyOn(error);
    }
    return error;
  }

  /** Ends the process without its shutdown hooks, which may wait for the thread that hangs. */
  static void halt(String reason, int status) {
    System.out.flush();
    System.err.println(reason);
    Runtime.getRuntime().halt(status);
  }
}
