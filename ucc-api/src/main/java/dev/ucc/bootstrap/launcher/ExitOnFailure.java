package dev.ucc.bootstrap.launcher;

import org.jspecify.annotations.Nullable;

/**
 * Ends the JVM when its main thread has thrown, as a rule with status 1. Otherwise an idle pool's
 * thread would keep the rank alive, and the launcher would wait for it.
 */
public final class ExitOnFailure implements Thread.UncaughtExceptionHandler {
  private final Thread.UncaughtExceptionHandler earlier;
  private final @Nullable Throwable success;

  private ExitOnFailure(Thread.UncaughtExceptionHandler earlier, @Nullable Throwable success) {
    this.earlier = earlier;
    this.success = success;
  }

  /** Does nothing on any other thread than the main one. */
  public static void install() {
    Thread thread = Thread.currentThread();
    if (isMain(thread) && !(thread.getUncaughtExceptionHandler() instanceof ExitOnFailure)) {
      thread.setUncaughtExceptionHandler(
          new ExitOnFailure(thread.getUncaughtExceptionHandler(), null));
    }
  }

  /** Has one throwable end the JVM with its message and status 0, if it ends the current thread. */
  public static void exitQuietlyOn(Throwable success) {
    Thread thread = Thread.currentThread();
    thread.setUncaughtExceptionHandler(
        new ExitOnFailure(thread.getUncaughtExceptionHandler(), success));
  }

  public static boolean isMain(Thread thread) {
    return thread.getName().equals("main");
  }

  @Override
  public void uncaughtException(Thread thread, Throwable thrown) {
    boolean succeeded = thrown.equals(success);
    try {
      if (succeeded) {
        System.err.println(thrown.getMessage());
      } else {
        earlier.uncaughtException(thread, thrown);
      }
    } finally {
      exit(thread, succeeded ? 0 : 1);
    }
  }

  /** A shutdown hook may wait for the main thread to end, so another thread does the exiting. */
  @SuppressWarnings("SystemExitOutsideMain")
  private static void exit(Thread thread, int status) {
    if (isMain(thread)) {
      try {
        Thread.ofPlatform().name("ucc-exit").daemon(false).start(() -> System.exit(status));
        return;
      } catch (OutOfMemoryError _) {
        // This thread must do it, then.
      }
    }
    System.exit(status);
  }
}
