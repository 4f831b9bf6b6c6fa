package mpi;

import dev.ucc.mpi.core.MpiError;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says that an MPI call failed. */
public class MPIException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Makes one with no message. */
  public MPIException() {}

  /** Makes one with a message. */
  public MPIException(@Nullable String message) {
    super(message);
  }

  /** Wraps another failure. */
  public MPIException(Throwable cause) {
    super(cause);
  }

  static MPIException of(MpiError error) {
    MPIException thrown = new MPIException(error.getMessage());
    thrown.initCause(error.getCause());
    return thrown;
  }

  /** Runs a step that belongs to no communicator. */
  static <T extends @Nullable Object> T from(Supplier<T> step) {
    try {
      return step.get();
    } catch (MpiError e) {
      throw of(e);
    }
  }

  static void run(Runnable step) {
    try {
      step.run();
    } catch (MpiError e) {
      throw of(e);
    }
  }
}
