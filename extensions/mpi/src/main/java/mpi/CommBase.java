package mpi;

import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's state, and the route of its errors. {@link Comm}'s methods are spread by topic
 * over the classes between the two. They are not final, so that the compiler gives {@code Comm} a
 * public bridge to each, which reflection needs.
 */
abstract class CommBase {
  /** In place of a buffer: this rank's block is where the call's other buffer has it. */
  static final Object IN_PLACE = new Object();

  volatile String name = "";
  private volatile Errhandler handler = Errhandler.FATAL;
  private volatile @Nullable Traffic traffic;

  /** Sets up a new communicator, which stays null if it gets no team. */
  final void open(@Nullable Traffic opened, Errhandler errhandler, String givenName) {
    handler = errhandler;
    name = givenName;
    traffic = opened;
  }

  /** Returns whether this communicator has been freed, or never included this rank. */
  public boolean isNull() {
    Traffic known = traffic;
    return known == null || known.isForbidden();
  }

  /** Sets what an error does, here and on the communicators that are later made from this one. */
  public void setErrhandler(Errhandler errhandler) throws MPIException {
    try {
      team();
      handler = Errors.given(MPI.ERR_ARG, "handler", errhandler);
    } catch (MPIException e) {
      throw raise("setErrhandler", e);
    }
  }

  /** Returns what an error does. */
  public Errhandler getErrhandler() throws MPIException {
    team("getErrhandler");
    return handler;
  }

  final Errhandler handler() {
    return handler;
  }

  final Traffic traffic() throws MPIException {
    Traffic known = traffic;
    if (known == null || known.isForbidden()) {
      Job.check();
      throw new MPIException(MPI.ERR_COMM, "the communicator is null, or has been freed");
    }
    return known;
  }

  /** Returns the team, or throws an error for the caller to {@link #raise}. */
  final Team team() throws MPIException {
    return traffic().team();
  }

  /** Returns the team, or raises an error. */
  final Team team(String call) throws MPIException {
    try {
      return team();
    } catch (MPIException e) {
      throw raise(call, e);
    }
  }

  final boolean isAt(int rank) {
    Traffic known = traffic;
    return known != null && known.team().rank() == rank;
  }

  /** Hands what has gone wrong to the handler, and returns the exception to throw if it returns. */
  final MPIException raise(String call, Exception thrown) {
    MPIException error = Errors.describe(call, thrown);
    return isNull() && handler.isFatal() ? Job.raise(error) : Job.raise(error, handler);
  }
}
