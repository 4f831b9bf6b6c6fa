package dev.ucc.spi;

import java.io.IOException;

/** Runs a transport's own algorithm for one team, one call at a time, in non-blocking steps. */
public interface TlTask {
  /** From {@link #progress}: nothing could be done. */
  int IDLE = 0;

  /** From {@link #progress}: something was done, and more remains. */
  int WORKED = 1;

  /** From {@link #progress}: the result is in place, and nobody reads this rank's buffers. */
  int DONE = 2;

  /** Takes up a call. The object is valid until the call is done or abandoned. */
  void start(TlCall call);

  /**
   * Does what can be done without waiting. The calling thread may touch the call's buffers. Any
   * exception fails the team.
   *
   * @return {@link #IDLE}, {@link #WORKED} or {@link #DONE}
   */
  int progress() throws IOException;

  /** Gives up the current call because the team has failed. Its buffers are not used again. */
  default void abandon() {}
}
