package dev.ucc.managed;

import java.io.IOException;
import java.io.InputStream;

/** Replaces this member's state by what a peer's {@link StateSaver} wrote. */
@FunctionalInterface
public interface StateLoader {
  /**
   * Reads a state that has arrived whole. It may close the stream, and must not call the manager's
   * step methods. If it throws, this member is healed again before it takes part.
   */
  void load(InputStream in) throws IOException;
}
