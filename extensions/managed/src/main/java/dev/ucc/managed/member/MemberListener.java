package dev.ucc.managed.member;

import dev.ucc.monitor.RankState;
import java.time.Duration;

/** Hears what happens to a member apart from its calls. */
@FunctionalInterface
public interface MemberListener {
  /**
   * Reports, once for an id, that the quorum will commit no further step: a member died, froze,
   * left or voted no (this one too), or the lighthouse is lost. It may come between steps, and
   * before the caller has seen the answer to its ask. It says nothing of a vote already cast. A
   * quorum that only gives way to a larger one is not reported.
   */
  void broken(long quorumId, String reason);

  /** Returns whether a call of the open step is unfinished. It must take no lock. */
  default boolean isBlocked() {
    return false;
  }

  /** Asks for an exchange with every member of a quorum, and then {@link QuorumService#unheard}. */
  default void probe(long quorumId, int number) {}

  /** Says that the others go on without this member, whose program seems to hang. */
  default void overdue(Duration waited) {}

  /** Says that the others have finished the job. */
  default void finished() {}

  /** Says what the member is doing. It may take a moment. */
  default RankState inspect(boolean withStacks) {
    return RankState.unknown(0, "unknown");
  }

  default void warn(String text) {}
}
