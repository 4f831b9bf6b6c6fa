package dev.ucc.monitor;

/**
 * A stretch of one rank's time.
 *
 * @param number a collective's place among its team's, or a message's tag
 * @param peer a message's other rank in the team, or -1
 */
public record Span(Label label, long startNanos, long endNanos, long bytes, long number, int peer) {
  /** What a span is of. */
  public enum Kind {
    COLLECTIVE,
    MESSAGE,
    WAIT,
    GC,
    /** An operation that has failed, or had not ended when its rank last reported. */
    UNFINISHED
  }

  /** What many spans have in common. */
  public record Label(Kind kind, String name, String team, long teamId, int teamSize) {
    public Label(Kind kind, String name) {
      this(kind, name, "", 0, 0);
    }
  }

  /** Returns a span that has no size, number or peer. */
  public static Span of(Label label, long startNanos, long endNanos) {
    return new Span(label, startNanos, endNanos, 0, 0, -1);
  }

  /** Returns the span of a wait up to now. */
  public static Span unfinished(Wait wait, long nowNanos) {
    return of(new Label(Kind.UNFINISHED, wait.call()), nowNanos - wait.nanos(), nowNanos);
  }
}
