package dev.ucc.mpi.core;

import dev.ucc.Team;

/**
 * How a request or a receive has ended, or what a probe has found.
 *
 * @param index the request's place in an array, or {@link #UNDEFINED}
 */
public record Completion(int source, int tag, long bytes, int index, boolean cancelled) {
  /** No rank, index, count or colour. */
  public static final int UNDEFINED = -32766;

  public static final Completion EMPTY =
      new Completion(Team.ANY_SOURCE, Team.ANY_TAG, 0, UNDEFINED, false);

  static final Completion CANCELLED =
      new Completion(Team.ANY_SOURCE, Team.ANY_TAG, 0, UNDEFINED, true);

  static Completion of(dev.ucc.Status message) {
    return of(message.source(), message.tag(), message.bytes());
  }

  static Completion of(int source, int tag, long bytes) {
    return new Completion(
        source, source == Team.NO_RANK ? Team.ANY_TAG : tag, bytes, UNDEFINED, false);
  }

  Completion at(int place) {
    return new Completion(source, tag, bytes, place, cancelled);
  }
}
