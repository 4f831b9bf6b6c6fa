package dev.ucc.managed.step;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Checks of arguments. Each names the operation and the argument, as in {@code then: the step}. */
public final class Require {
  private Require() {}

  public static <T> T given(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalArgumentException(what + " is null");
    }
    return value;
  }

  public static void atLeast(long least, long value, String what) {
    if (value < least) {
      throw new IllegalArgumentException(
          what + " is " + value + "; it must be " + least + " or more");
    }
  }

  public static Duration positive(Duration time, String what) {
    if (!given(time, what).isPositive()) {
      throw new IllegalArgumentException(what + " is " + time + "; it must be above zero");
    }
    return time;
  }

  public static void rank(int rank, int size, String what) {
    if (rank < 0 || rank >= size) {
      throw new IllegalArgumentException(
          "%s %d is outside this team of %d; it must be from 0 to %d"
              .formatted(what, rank, size, size - 1));
    }
  }
}
