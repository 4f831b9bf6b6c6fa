package dev.ucc.tools.launch;

import java.util.Locale;

/**
 * How the user asks for ranks to be bound to CPUs.
 *
 * @param count how many of the unit each rank gets
 */
public record Binding(Unit unit, int count) {
  /** What is dealt out. */
  public enum Unit {
    /** An even share of the cores, if there is one. */
    SHARE,
    NONE,
    CORE,
    CPU
  }

  /** Returns words such as {@code 2 cores}. */
  @Override
  public String toString() {
    return switch (unit) {
      case SHARE -> "a share of the cores";
      case NONE -> "not bound";
      case CORE, CPU ->
          count + " " + unit.name().toLowerCase(Locale.ROOT) + (count == 1 ? "" : "s");
    };
  }
}
