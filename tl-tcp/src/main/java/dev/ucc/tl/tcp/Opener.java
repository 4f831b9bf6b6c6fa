package dev.ucc.tl.tcp;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One end's way to an authenticated connection with a peer. */
interface Opener {
  /**
   * Takes the next steps, and hands over the connection once there is one.
   *
   * @throws IOException if there will be none, with a message for the user
   */
  @Nullable Connection advance(long nowNanos) throws IOException;

  /** Returns what has happened so far, for a message. */
  String status();

  /** Gives up, and closes whatever has not been handed over. */
  void cancel();
}
