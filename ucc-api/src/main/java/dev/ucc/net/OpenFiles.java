package dev.ucc.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Words for a process that has run out of file descriptors. */
public final class OpenFiles {
  private static final String EXHAUSTED = "too many open files";

  /** Reading the limit takes a descriptor, so it is read while there are some. */
  private static final long LIMIT = readLimit();

  private OpenFiles() {}

  private static long readLimit() {
    try (InputStream in = new FileInputStream("/proc/self/limits")) {
      String limits = new String(in.readAllBytes(), US_ASCII);
      String label = "Max open files";
      return Long.parseLong(
          limits.substring(limits.indexOf(label) + label.length()).strip().split(" ", 2)[0]);
    } catch (IOException | NumberFormatException _) {
      return 0;
    }
  }

  /** Returns this process's limit, or 0 if it is unknown. Call it early, to have it read. */
  public static long limit() {
    return LIMIT;
  }

  /** Returns whether an exception or one of its causes reports that. */
  public static boolean areExhausted(@Nullable Throwable thrown) {
    return thrown != null
        && (mentions(String.valueOf(thrown.getMessage())) || areExhausted(thrown.getCause()));
  }

  /** Adds the limit to a reason that reports that, unless it has it. */
  public static String explain(String reason) {
    return mentions(reason) && !reason.contains("ulimit")
        ? reason + "; " + describe(LIMIT)
        : reason;
  }

  /** Says that a process has reached a limit. */
  public static String describe(long limit) {
    return "the process has %s%s (see ulimit -n)"
        .formatted(EXHAUSTED, limit == 0 ? "" : ", and its limit is " + limit);
  }

  private static boolean mentions(String text) {
    return text.toLowerCase(Locale.ROOT).contains(EXHAUSTED);
  }
}
