package mpi;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** Checks arguments, and gives the core's exceptions an error class. */
final class Errors {
  private Errors() {}

  /** Returns what has gone wrong in a call as an MPI error that starts with the call's name. */
  static MPIException describe(String call, Exception thrown) {
    String words = thrown.getMessage() == null ? thrown.toString() : thrown.getMessage();
    Throwable cause = thrown instanceof MPIException ? thrown.getCause() : thrown;
    return new MPIException(classOf(thrown), call + ": " + words, cause);
  }

  private static int classOf(Exception thrown) {
    // What a user's operator throws comes through the core as a cause.
    for (Throwable link = thrown; link != null; link = link.getCause()) {
      if (link instanceof MPIException known) {
        return known.getErrorClass();
      }
    }
    return switch (thrown) {
      case CollectiveMismatchException _ -> MPI.ERR_NOT_SAME;
      case IllegalArgumentException _ -> MPI.ERR_ARG;
      default -> MPI.ERR_OTHER;
    };
  }

  /** Checks a root, and returns whether it is this rank. */
  static boolean isRoot(Team team, int root) throws MPIException {
    rank(MPI.ERR_ROOT, "root", root, team.size());
    return root == team.rank();
  }

  static void destination(Team team, int rank, int tag) throws MPIException {
    if (rank != MPI.PROC_NULL) {
      rank(MPI.ERR_RANK, "destination", rank, team.size());
    }
    tag(tag);
  }

  static void source(Team team, int rank, int tag) throws MPIException {
    if (rank != MPI.PROC_NULL && rank != MPI.ANY_SOURCE) {
      rank(MPI.ERR_RANK, "source", rank, team.size());
    }
    if (tag != MPI.ANY_TAG) {
      tag(tag);
    }
  }

  static void tag(int tag) throws MPIException {
    if (tag < 0) {
      throw new MPIException(MPI.ERR_TAG, "the tag is " + tag + "; it must be 0 or more");
    }
  }

  static void rank(int errorClass, String what, int rank, int size) throws MPIException {
    if (rank < 0 || rank >= size) {
      throw new MPIException(
          errorClass,
          "%s %d is outside this communicator of %d; it must be from 0 to %d"
              .formatted(what, rank, size, size - 1));
    }
  }

  static <T> T given(int errorClass, String what, @Nullable T value) throws MPIException {
    if (value == null) {
      throw new MPIException(errorClass, "the " + what + " is null");
    }
    return value;
  }
}
