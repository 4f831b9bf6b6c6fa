package dev.ucc.managed.quorum;

import java.util.List;

/** What members and the lighthouse say to each other. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
sealed interface Message {
  /**
   * A member's first message on each connection.
   *
   * @param quorumId the last quorum that it was given, or 0
   * @param doubtfulStep the step of that quorum on which it voted yes and heard nothing, or -1
   */
  record Hello(
      Peer peer,
      int expectedMembers,
      Version state,
      Lineage lineage,
      long quorumId,
      long doubtfulStep)
      implements Message {}

  /** Admits a member, which sends nothing more until then. */
  record Welcome(long heartbeatTimeoutNanos) implements Message {}

  /** Turns a member away for good. */
  record Refused(String reason) implements Message {}

  /** The lighthouse's heartbeat. */
  record Pulse(long sentNanos, String waitingFor) implements Message {}

  /** A member's heartbeat, which proves that it lived after that pulse was sent. */
  record Echo(long sentNanos) implements Message {}

  /** Asks for a quorum. The answer repeats the serial number. */
  record Ask(long serial, Version state) implements Message {}

  /** Answers an ask with a new quorum, whose step starts from the given state. */
  record Formed(long serial, Quorum quorum, List<Peer> peers, Version state, Lineage lineage)
      implements Message {}

  /** Answers an ask with the next step of the same quorum. */
  record Again(long serial) implements Message {}

  /** A member's part of an allgather. */
  record Share(long quorumId, byte[] value) implements Message {}

  /** The result of an allgather. */
  record Shared(long quorumId, List<byte[]> values) implements Message {}

  /** Votes for the open step. */
  record Yes(long quorumId) implements Message {}

  /** Votes against the step if it is still open, and takes back an ask. */
  record No(String reason) implements Message {}

  /** Says that the step on which the member voted is committed. */
  record Committed(long quorumId) implements Message {}

  /** Says that a quorum is over, and that a step of it that is undecided is aborted. */
  record Broken(long quorumId, String reason) implements Message {}

  /** Says that the member ends for good. The lighthouse answers by closing. */
  record Leave() implements Message {}

  /** Asks for a {@link Status}, without joining. */
  record Query() implements Message {}

  record Status(Snapshot snapshot) implements Message {}
}
