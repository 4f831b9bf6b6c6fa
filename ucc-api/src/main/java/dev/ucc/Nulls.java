package dev.ucc;

import org.jspecify.annotations.Nullable;

/** Refuses a null argument as every bad argument is refused. */
final class Nulls {
  private Nulls() {}

  /** Takes words such as {@code Buffer.of: the array}. */
  static <T> T given(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalArgumentException(what + " is null");
    }
    return value;
  }
}
