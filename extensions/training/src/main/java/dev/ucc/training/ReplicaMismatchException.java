package dev.ucc.training;

import dev.ucc.UccException;

/**
 * The ranks have registered different things, or their copies of a parameter have drifted apart.
 */
public class ReplicaMismatchException extends UccException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception whose message names the parameter and the ranks. */
  public ReplicaMismatchException(String message) {
    super(message);
  }
}
