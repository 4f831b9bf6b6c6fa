package dev.ucc.core.failure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.bootstrap.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A member's question where all ranks are, which it asks before it warns or times out.
 *
 * @param findings what the member will judge once it has the answer
 * @param completed how many of its collectives had ended when it asked
 */
record ReportRequest(
    CompletableFuture<List<byte[]>> answer,
    Message.Findings findings,
    long completed,
    long askedNanos) {
  private static final long PATIENCE_NANOS = 2_000_000_000L;

  boolean isOver(long nowNanos) {
    return answer.isDone() || nowNanos - askedNanos >= PATIENCE_NANOS;
  }

  /** Returns whether the findings still tell of the call that is running. */
  boolean isCurrent(long nowCompleted, long nowNanos) {
    return completed == nowCompleted && nowNanos - askedNanos < 2 * PATIENCE_NANOS;
  }

  /** Returns whether another rank has logged the same report. */
  boolean isRepeated() {
    return answer.isDone() && answer.join().isEmpty();
  }

  /** Returns the report, or an empty text. */
  String text() {
    return answer.isDone() && !isRepeated() ? new String(answer.join().getFirst(), UTF_8) : "";
  }
}
