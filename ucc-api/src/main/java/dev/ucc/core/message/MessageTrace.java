package dev.ucc.core.message;

import dev.ucc.core.job.Members;
import dev.ucc.core.job.Recording;
import dev.ucc.core.job.SpanLabels;
import dev.ucc.monitor.Span;
import dev.ucc.monitor.SpanRecorder;
import org.jspecify.annotations.Nullable;

/** Reports one team's messages to the timeline and the flight recorder, as far as those are on. */
public final class MessageTrace {
  private record Started(long nanos, @Nullable Object event) {}

  private final Members members;
  private final @Nullable SpanRecorder recorder;
  private final @Nullable SpanLabels labels;

  public MessageTrace(Members members, @Nullable SpanRecorder recorder) {
    this.members = members;
    this.recorder = recorder;
    labels = recorder == null ? null : new SpanLabels(members, Span.Kind.MESSAGE);
  }

  /** Returns what {@link #finish} takes, or null if nobody wants the message. */
  @Nullable Object start() {
    return recorder != null || Recording.mayBeOn() ? begin() : null;
  }

  private @Nullable Object begin() {
    try {
      Object event = Recording.mayBeOn() ? MessageEvent.start() : null;
      return recorder == null && event == null ? null : new Started(System.nanoTime(), event);
    } catch (OutOfMemoryError _) {
      return null; // The message goes on without its span.
    }
  }

  void finish(Object started, boolean sent, int peer, int tag, long bytes) {
    Started start = (Started) started;
    String name = sent ? "send" : "receive";
    try {
      if (start.event() != null) {
        MessageEvent.finish(start.event(), members, name, peer, tag, bytes);
      }
      if (recorder != null && labels != null) {
        recorder.add(
            new Span(labels.get(name), start.nanos(), System.nanoTime(), bytes, tag, peer));
      }
    } catch (OutOfMemoryError _) {
      // The message has gone, so its call must not fail.
    }
  }
}
