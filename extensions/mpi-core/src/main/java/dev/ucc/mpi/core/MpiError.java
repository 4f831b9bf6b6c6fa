package dev.ucc.mpi.core;

import org.jspecify.annotations.Nullable;

/** A failed call, before an API has made its own exception of it. The classes are Open MPI's. */
public final class MpiError extends RuntimeException {
  public static final int ERR_BUFFER = 1;
  public static final int ERR_COUNT = 2;
  public static final int ERR_TYPE = 3;
  public static final int ERR_TAG = 4;
  public static final int ERR_COMM = 5;
  public static final int ERR_RANK = 6;
  public static final int ERR_REQUEST = 7;
  public static final int ERR_ROOT = 8;
  public static final int ERR_GROUP = 9;
  public static final int ERR_OP = 10;
  public static final int ERR_TOPOLOGY = 11;
  public static final int ERR_DIMS = 12;
  public static final int ERR_ARG = 13;
  public static final int ERR_TRUNCATE = 15;
  public static final int ERR_OTHER = 16;
  public static final int ERR_IN_STATUS = 18;
  public static final int ERR_NO_MEM = 39;
  public static final int ERR_NOT_SAME = 40;

  private static final long serialVersionUID = 1;

  private final int errorClass;

  public MpiError(int errorClass, @Nullable String message) {
    this(errorClass, message, null);
  }

  public MpiError(int errorClass, @Nullable String message, @Nullable Throwable cause) {
    super(message, cause);
    this.errorClass = errorClass;
  }

  public int getErrorClass() {
    return errorClass;
  }
}
