package dev.ucc.core;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;

/** A context's log. Starting the JDK's logging takes time, so that waits for the first line. */
final class Log {
  private final Set<String> warned = new HashSet<>();

  static Logger logger() {
    return System.getLogger("dev.ucc");
  }

  static void warn(String text) {
    logger().log(Level.WARNING, text);
  }

  /** Returns whether this is the first time that a subject comes up. */
  boolean isNew(String subject) {
    return warned.add(subject);
  }

  /** Returns a time as a user would write it. */
  static String time(long nanos) {
    return nanos < 1_000_000_000
        ? BigDecimal.valueOf(nanos / 1000, 3).stripTrailingZeros().toPlainString() + " ms"
        : BigDecimal.valueOf(nanos / 1_000_000, 3).stripTrailingZeros().toPlainString() + " s";
  }
}
