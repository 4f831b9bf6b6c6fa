package dev.ucc.mpi.core;

/** A send or a receive that a persistent request starts many times. */
public interface RepeatableCall {
  /** Posts it, and throws errors that no handler has seen. */
  PostedCall start();

  /** Gives an error to the communicator's handler, and returns it if that returns. */
  MpiError handle(RuntimeException thrown);
}
