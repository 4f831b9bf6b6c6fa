package dev.ucc.bootstrap.launcher;

/**
 * Ends the JVM with status 1 when its main thread has thrown. Otherwise an idle pool's thread would
 * keep the rank alive, and the launcher would wait for it.
 */
public final class ExitOnFailure implements Thread.UncaughtExceptionHandler {
  private final Thread.UncaughtExceptionHandler earlier;

  private ExitOnFailure(Thread.UncaughtExceptionHandler earlier) {
    this.earlier = earlier;
  }

  /** Does nothing on any other thread than the main one. */
  public static void install() {
    Thread thread = Thread.currentThread();
    if (thread.getName().equals("main")
        && !(thread.getUncaughtExceptionHandler() instanceof ExitOnFailure)) {
      thread.setUncaughtExceptionHandler(new ExitOnFailure(thread.getUncaughtExceptionHandler()));
    }
  }

  @Override
  @SuppressWarnings("SystemExitOutsideMain")
  public void uncaughtException(Thread thread, Throwable thrown) {
    try {
      earlier.uncaughtException(thread, thrown);
    } finally {
      System.exit(1);
    }
  }
}
