package mpi;

import dev.ucc.mpi.core.MpiError;
import org.jspecify.annotations.Nullable;

/** Says that an MPI call failed, and in which class of error. */
public final class MPIException extends Exception {
  private static final long serialVersionUID = 1;

  private final int errorClass;

  /** Makes a program's own error, of the class {@link MPI#ERR_OTHER}. */
  public MPIException(String message) {
    this(MPI.ERR_OTHER, message);
  }

  /** Wraps another failure, in the class {@link MPI#ERR_OTHER}. */
  public MPIException(Throwable cause) {
    super(cause);
    errorClass = MPI.ERR_OTHER;
  }

  MPIException(int errorClass, @Nullable String message) {
    super(message);
    this.errorClass = errorClass;
  }

  MPIException(MpiError error) {
    super(
        error.getMessage(),
        error.getCause() instanceof MpiError inner ? new MPIException(inner) : error.getCause());
    errorClass = error.getErrorClass();
  }

  /** Returns the error's class, such as {@link MPI#ERR_TRUNCATE}. */
  public int getErrorClass() {
    return errorClass;
  }

  /** Returns the error's code, which equals its class. */
  public int getErrorCode() {
    return errorClass;
  }
}
