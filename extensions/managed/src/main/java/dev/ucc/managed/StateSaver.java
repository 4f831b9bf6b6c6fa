package dev.ucc.managed;

import java.io.IOException;
import java.io.OutputStream;

/** Writes all that a step changes, such as weights and the optimizer's moments. */
@FunctionalInterface
public interface StateSaver {
  /** Writes the state. It may close the stream, and must not call the manager's step methods. */
  void save(OutputStream out) throws IOException;
}
