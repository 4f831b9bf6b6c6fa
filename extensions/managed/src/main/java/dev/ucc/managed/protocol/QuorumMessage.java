package dev.ucc.managed.protocol;

import java.util.List;

/** What members and the lighthouse say to each other. */
@SuppressWarnings("ArrayRecordComponent")
public // Never compared.
sealed interface QuorumMessage {
  /**
   * A member's first message on each connection.
   *
   * @param quorumId the last quorum that it was given, or 0
   * @param peers the members of that quorum
   * @param start the state that its last step started from
   * @param doubtfulStep the step of that quorum on which it voted yes and heard nothing, or -1
   */
  record Hello(
      MemberId peer,
      MemberSettings terms,
      StateVersion state,
      long quorumId,
      List<MemberId> peers,
      StateVersion start,
      long doubtfulStep)
      implements QuorumMessage {}

  /** Admits a member, which sends nothing more until then. */
  record Welcome(long heartbeatTimeoutNanos) implements QuorumMessage {}

  /** Turns a member away for good. */
  record Refused(String reason) implements QuorumMessage {}

  /** The lighthouse's heartbeat. It says whether fewer than {@code minReplicas} are connected. */
  record Pulse(long sentNanos, String waitingFor, boolean tooFew) implements QuorumMessage {}

  /**
   * A member's heartbeat, which proves that it lived after that pulse was sent.
   *
   * @param blocked whether a call of its step is unfinished, so that it may be waiting for a peer
   */
  record Echo(long sentNanos, boolean blocked) implements QuorumMessage {}

  /** Asks for a quorum. The answer repeats the serial number. */
  record Ask(long serial, StateVersion state) implements QuorumMessage {}

  /** Answers an ask with a new quorum, whose step starts from the given state. */
  record Formed(long serial, Quorum quorum, List<MemberId> peers, StateVersion state)
      implements QuorumMessage {}

  /** Answers an ask with the next step of the same quorum. */
  record Again(long serial) implements QuorumMessage {}

  /** A member's part of an allgather. */
  record Share(long quorumId, byte[] value) implements QuorumMessage {}

  /** The result of an allgather. */
  record Shared(long quorumId, List<byte[]> values) implements QuorumMessage {}

  /** Votes for the open step, with a digest of the member's calls in it, or 0 if it heals. */
  record Yes(long quorumId, long calls) implements QuorumMessage {}

  /**
   * Votes against the step if it is still open, and takes back an ask.
   *
   * @param suspect the index of a member that could not be reached, or -1
   */
  record No(String reason, int suspect) implements QuorumMessage {}

  /** Says that the step on which the member voted is committed. */
  record Committed(long quorumId) implements QuorumMessage {}

  /** Says that a quorum is over, and that a step of it that is undecided is aborted. */
  record Broken(long quorumId, String reason) implements QuorumMessage {}

  /**
   * Says that the member ends for good. The lighthouse answers by closing.
   *
   * @param finished whether its program wants no more steps
   */
  record Leave(boolean finished) implements QuorumMessage {}

  /** Answers an ask: the job's state is lost, so load the newest checkpoint and ask again. */
  record Rewind(long serial) implements QuorumMessage {}

  /** Ends a member, because the others have finished the job without it. */
  record Finished(long step) implements QuorumMessage {}

  /** Tells a member that it is left out, since its program has kept the others waiting. */
  record Overdue(long waitedNanos) implements QuorumMessage {}

  /** Has each member of a quorum exchange a message with each other one. */
  record Probe(long quorumId, int number) implements QuorumMessage {}

  /** Answers a {@link Probe} with the indices of the members that were not heard from. */
  record Unheard(long quorumId, List<Integer> indices) implements QuorumMessage {}

  /**
   * Offers a digest of a state for comparison.
   *
   * @param value 0 to abstain
   * @param closing whether the program may have left its loop in the middle of an update
   */
  record Digest(StateVersion state, long value, boolean closing) implements QuorumMessage {}

  /** Answers a {@link Digest}. The detail names those whose states differ, if any do. */
  record Compared(StateVersion state, Agreement agreement, String detail)
      implements QuorumMessage {}

  /** Asks for a {@link Status}, without joining. */
  record Query() implements QuorumMessage {}

  record Status(Snapshot snapshot) implements QuorumMessage {}

  /** Asks for the members' {@link States}, without joining. */
  record Inspect(boolean stacks) implements QuorumMessage {}

  /** Asks a member for its {@link State}. */
  record StateWanted(int serial, boolean stacks) implements QuorumMessage {}

  /** What a member is doing. */
  @SuppressWarnings("ArrayRecordComponent") // It is passed on, and never compared.
  record State(int serial, byte[] state) implements QuorumMessage {}

  record States(List<byte[]> states) implements QuorumMessage {}
}
