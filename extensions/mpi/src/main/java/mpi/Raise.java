package mpi;

import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Handles the errors that belong to no communicator. */
final class Raise {
  private Raise() {}

  /** Returns the exception to throw, unless the error ends the job. */
  static MPIException error(int errorClass, String problem) {
    return new MPIException(MpiJob.raise(new MpiError(errorClass, problem)));
  }

  static <T extends @Nullable Object> T from(Supplier<T> step) throws MPIException {
    try {
      return step.get();
    } catch (ArithmeticException e) {
      throw error(MPI.ERR_ARG, "the new type spans over 2^63 bytes");
    } catch (MpiError e) {
      throw new MPIException(MpiJob.raise(e));
    }
  }

  static void unlessRunning() throws MPIException {
    try {
      MpiJob.check();
    } catch (MpiError e) {
      throw new MPIException(e);
    }
  }
}
