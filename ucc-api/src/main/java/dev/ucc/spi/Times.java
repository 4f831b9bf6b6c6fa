package dev.ucc.spi;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Reads the value of a {@link Setting#ofDuration}. */
final class Times {
  private static final String TIME_FORMS =
      "expected a time such as 500ms, 30s, 1.5m or 2h, or never";

  private Times() {}

  static Duration parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    if (plain.equals("never") || plain.equals("inf")) {
      return ChronoUnit.FOREVER.getDuration();
    }
    int end = 0;
    while (end < plain.length() && "0123456789.".indexOf(plain.charAt(end)) >= 0) {
      end++;
    }
    double amount;
    try {
      amount = Double.parseDouble(plain.substring(0, end));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(TIME_FORMS, e);
    }
    if (amount == 0 && end == plain.length()) {
      throw zeroTimeout();
    }
    double unitNanos =
        switch (plain.substring(end).strip()) {
          case "ms" -> 1e6;
          case "s", "sec", "second", "seconds" -> 1e9;
          case "m", "min", "minute", "minutes" -> 60e9;
          case "h", "hour", "hours" -> 3600e9;
          case "" ->
              throw new IllegalArgumentException(
                  "a time needs a unit, such as " + plain + "s or " + plain + "ms");
          default -> throw new IllegalArgumentException(TIME_FORMS);
        };
    long nanos = Math.round(amount * unitNanos);
    if (nanos == 0) {
      throw zeroTimeout();
    }
    // Rounding saturates at 292 years, which is as good as never.
    return nanos == Long.MAX_VALUE ? ChronoUnit.FOREVER.getDuration() : Duration.ofNanos(nanos);
  }

  private static IllegalArgumentException zeroTimeout() {
    return new IllegalArgumentException(
        "expected a time above zero, such as 30s; to wait without limit, write never");
  }
}
