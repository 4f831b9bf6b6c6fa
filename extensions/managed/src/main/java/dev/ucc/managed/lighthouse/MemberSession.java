package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumMessage.Ask;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.StateVersion;

/** A member's connection, as the lighthouse sees it. A member that reconnects gets a new seat. */
final class MemberSession {
  final MessageChannel line;
  final Hello hello;
  StateVersion state;
  long heardNanos;

  /** Whether it was in the last quorum. */
  boolean regular;

  boolean asking;
  long serial;

  /** What its last heartbeat said: whether it may be waiting for a peer. */
  boolean blocked;

  /** See {@link HangDetector}. */
  long lateNanos;

  boolean hung;

  /** Whether it is left out for now, since it cannot reach another member. */
  boolean cutOff;

  /** Whether it has read its checkpoints again since the job last committed. */
  boolean rewound;

  /** The version that it has drifted from, and may still claim in an ask that is on its way. */
  private StateVersion driftedFrom = StateVersion.NONE;

  private boolean waiting;
  private long waitingSinceNanos;

  MemberSession(MessageChannel line, Hello hello, long nowNanos) {
    this.line = line;
    this.hello = hello;
    state = hello.state();
    heardNanos = nowNanos;
  }

  MemberId peer() {
    return hello.peer();
  }

  MemberSettings terms() {
    return hello.terms();
  }

  void drifted() {
    driftedFrom = state;
    state = StateVersion.NONE;
  }

  /** Notes that its program has asked or voted. */
  void progressed() {
    blocked = false;
    lateNanos = 0;
    hung = false;
  }

  /** An ask that follows one that timed out goes on with its wait. */
  void ask(Ask ask, long nowNanos) {
    asking = true;
    serial = ask.serial();
    state = ask.state().equals(driftedFrom) ? StateVersion.NONE : ask.state();
    progressed();
    if (!waiting) {
      waiting = true;
      waitingSinceNanos = nowNanos;
    }
  }

  void answered() {
    driftedFrom = StateVersion.NONE;
    asking = false;
    waiting = false;
  }

  long waitedNanos(long nowNanos) {
    return waiting ? nowNanos - waitingSinceNanos : 0;
  }
}
