package dev.ucc.algorithm.schedule;

import dev.ucc.spi.TlTask;
import java.lang.foreign.MemorySegment;

/** Carries one call's messages between a team's ranks. Those of a pair match in order. */
public interface Messenger {
  /** Starts to connect to a rank if need be, and returns whether messages can be given. */
  boolean reach(int peer);

  /**
   * Starts a send.
   *
   * @param blockBytes the length of the whole that this is a piece of, for the receiver to check
   */
  void send(int peer, MemorySegment memory, long offset, long bytes, long blockBytes);

  /** Starts the matching receive. */
  void receive(int peer, MemorySegment memory, long offset, long bytes, long blockBytes);

  /** Moves what it can, and returns {@link TlTask#DONE} once all that was started is complete. */
  int progress();
}
