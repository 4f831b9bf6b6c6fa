package dev.ucc;

import org.jspecify.annotations.Nullable;

/**
 * The base of every error but a bad argument, which is an {@link IllegalArgumentException}. Thrown
 * as itself when a call was closed, when starting was interrupted, or when no transport can serve a
 * call.
 */
public class UccException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with no cause. */
  public UccException(String message) {
    super(message);
  }

  /** Creates an exception with a cause. */
  public UccException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
