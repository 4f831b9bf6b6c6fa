package dev.ucc.core.collective;

import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Reports one team's calls to the log and to the flight recorder, as far as those are on. */
public final class Trace {
  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private final Members members;
  private final Level level;
  private @Nullable Object event;

  public Trace(Members members, Level level) {
    this.members = members;
    this.level = level;
  }

  void begin(Call call, Runner runner) {
    if (level != Level.OFF) {
      log(call, runner);
    }
    if (HAS_RECORDER && jdk.jfr.FlightRecorder.isInitialized()) {
      event = CallEvent.start();
    }
  }

  private void log(Call call, Runner runner) {
    Log.logger()
        .log(
            level,
            "%s, rank %d of %d: %d bytes, %s, by %s/%s"
                .formatted(
                    call.describe(),
                    members.rank(),
                    members.size(),
                    call.arguments.bytes(),
                    call.arguments.describe(),
                    runner.transport(),
                    runner.algorithm()));
  }

  void end(Call call, Runner runner) {
    if (event != null) {
      CallEvent.finish(event, members, call, runner);
      event = null;
    }
  }
}
