package dev.ucc.tools.program;

import java.io.Serial;

/** Says, in words for the user, why a job cannot start. */
public final class LaunchException extends RuntimeException {
  /** The status for a program that does not compile, and for whatever has no other. */
  public static final int FAILURE = 1;

  /** The status for a wrong command line. */
  public static final int MISUSE = 2;

  /** The status for a program that exists but cannot be run, as in a shell. */
  public static final int NOT_RUNNABLE = 126;

  /** The status for a program that does not exist, as in a shell. */
  public static final int NOT_FOUND = 127;

  @Serial private static final long serialVersionUID = 1;

  private final int status;

  /** Makes an exception that ends the command with {@code status}. */
  public LaunchException(int status, String message) {
    super(message);
    this.status = status;
  }

  /** Makes an exception that says what could not be done, and then why. */
  public LaunchException(String message, Exception cause) {
    super(message + ": " + cause, cause);
    this.status = FAILURE;
  }

  /** Returns the status to exit with. */
  public int status() {
    return status;
  }
}
