package dev.ucc.core.job;

/** Whether the flight recorder may want events. No class of it is loaded where there is none. */
public final class Recording {
  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private Recording() {}

  public static boolean mayBeOn() {
    return HAS_RECORDER && jdk.jfr.FlightRecorder.isInitialized();
  }
}
