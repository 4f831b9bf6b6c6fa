package dev.ucc.managed.member;

import java.util.concurrent.atomic.AtomicBoolean;

/** A member's warnings, which must be seen while the JVM shuts down too. Thread-safe. */
public final class MemberLog {
  private static final AtomicBoolean SHUTTING_DOWN = new AtomicBoolean();

  private MemberLog() {}

  public static void shutdownHasBegun() {
    SHUTTING_DOWN.set(true);
  }

  public static void warn(String text) {
    if (SHUTTING_DOWN.get()) {
      System.err.println(text); // The JDK's logging closes its handlers in a hook of its own.
    } else {
      System.getLogger("dev.ucc").log(System.Logger.Level.WARNING, text);
    }
  }
}
