package dev.ucc.mpi.core;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.Team;
import org.jspecify.annotations.Nullable;

/** Checks arguments, and gives the core's exceptions an error class. */
public final class Errors {
  private Errors() {}

  /** Returns what has gone wrong in a call as an MPI error that starts with the call's name. */
  public static MpiError describe(String call, Exception thrown) {
    String words = thrown.getMessage() == null ? thrown.toString() : thrown.getMessage();
    Throwable cause = thrown instanceof MpiError ? thrown.getCause() : thrown;
    return new MpiError(classOf(thrown), call + ": " + words, cause);
  }

  private static int classOf(Exception thrown) {
    // What a user's operator throws comes through the core as a cause.
    for (Throwable link = thrown; link != null; link = link.getCause()) {
      if (link instanceof MpiError known) {
        return known.getErrorClass();
      }
    }
    return switch (thrown) {
      case ArithmeticException _ -> MpiError.ERR_ARG;
      case CollectiveMismatchException _ -> MpiError.ERR_NOT_SAME;
      case IllegalArgumentException _ -> MpiError.ERR_ARG;
      default -> MpiError.ERR_OTHER;
    };
  }

  /** Checks a root, and returns whether it is this rank. */
  static boolean isRoot(Team team, int root) {
    rank(MpiError.ERR_ROOT, "root", root, team.size());
    return root == team.rank();
  }

  static void destination(Team team, int rank, int tag) {
    if (rank != Team.NO_RANK) {
      rank(MpiError.ERR_RANK, "destination", rank, team.size());
    }
    tag(tag);
  }

  static void source(Team team, int rank, int tag) {
    if (rank != Team.NO_RANK && rank != Team.ANY_SOURCE) {
      rank(MpiError.ERR_RANK, "source", rank, team.size());
    }
    if (tag != Team.ANY_TAG) {
      tag(tag);
    }
  }

  public static void tag(int tag) {
    if (tag < 0) {
      throw new MpiError(MpiError.ERR_TAG, "the tag is " + tag + "; it must be 0 or more");
    }
  }

  public static void rank(int errorClass, String what, int rank, int size) {
    if (rank < 0 || rank >= size) {
      throw new MpiError(
          errorClass,
          "%s %d is outside this communicator of %d; it must be from 0 to %d"
              .formatted(what, rank, size, size - 1));
    }
  }

  public static <T> T given(int errorClass, String what, @Nullable T value) {
    if (value == null) {
      throw new MpiError(errorClass, "the " + what + " is null");
    }
    return value;
  }
}
