package dev.ucc.managed.quorum;

import dev.ucc.managed.quorum.Message.Ask;
import dev.ucc.managed.quorum.Message.Hello;

/** A member's connection, as the lighthouse sees it. A member that reconnects gets a new seat. */
final class Seat {
  final Line line;
  final Hello hello;
  Version state;
  long heardNanos;

  /** Whether it was in the last quorum. */
  boolean regular;

  boolean asking;
  long serial;

  private boolean waiting;
  private long waitingSinceNanos;

  Seat(Line line, Hello hello, long nowNanos) {
    this.line = line;
    this.hello = hello;
    state = hello.state();
    heardNanos = nowNanos;
  }

  Peer peer() {
    return hello.peer();
  }

  /** An ask that follows one that timed out goes on with its wait. */
  void ask(Ask ask, long nowNanos) {
    asking = true;
    serial = ask.serial();
    state = ask.state();
    if (!waiting) {
      waiting = true;
      waitingSinceNanos = nowNanos;
    }
  }

  void answered() {
    asking = false;
    waiting = false;
  }

  long waitedNanos(long nowNanos) {
    return waiting ? nowNanos - waitingSinceNanos : 0;
  }
}
