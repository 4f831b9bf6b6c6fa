package dev.ucc.core.collective;

import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.job.Recording;
import dev.ucc.core.job.SpanLabels;
import dev.ucc.monitor.Span;
import dev.ucc.monitor.SpanRecorder;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/**
 * Reports one team's calls to the log, the timeline and the flight recorder, as far as those are
 * on.
 */
public final class Trace {
  private final Members members;
  private final Level level;
  private final @Nullable SpanRecorder recorder;
  private final @Nullable SpanLabels labels;
  private @Nullable Object event;
  private long startNanos;

  public Trace(Members members, Level level, @Nullable SpanRecorder recorder) {
    this.recorder = recorder;
    labels = recorder == null ? null : new SpanLabels(members, Span.Kind.COLLECTIVE);
    this.members = members;
    this.level = level;
  }

  void begin(Call call, Runner runner) {
    if (level != Level.OFF) {
      log(call, runner);
    }
    if (Recording.mayBeOn()) {
      event = CallEvent.start();
    }
    if (recorder != null) {
      startNanos = System.nanoTime();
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
    if (recorder != null && labels != null) {
      recorder.add(
          new Span(
              labels.get(call.name()),
              startNanos,
              System.nanoTime(),
              call.arguments.bytes(),
              call.number,
              -1));
    }
  }
}
