package dev.ucc.core.job;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;

/** The library's log. Starting the JDK's logging takes time, so that waits for the first line. */
public final class Log {
  private Log() {}

  public static Logger logger() {
    return System.getLogger("dev.ucc");
  }

  public static void warn(String text) {
    logger().log(Level.WARNING, text);
  }

  /** Runs a step of cleaning up, and warns of whatever it throws so that later steps still run. */
  public static void ifThrows(String failure, Runnable step) {
    try {
      step.run();
    } catch (Throwable e) {
      warn(failure + ": " + e);
    }
  }

  /** Returns a time as a user would write it. */
  public static String time(long nanos) {
    return nanos < 1_000_000_000
        ? BigDecimal.valueOf(nanos / 1000, 3).stripTrailingZeros().toPlainString() + " ms"
        : BigDecimal.valueOf(nanos / 1_000_000, 3).stripTrailingZeros().toPlainString() + " s";
  }
}
