package dev.ucc.managed;

/**
 * Unwinds the thread of a member that must take no more steps, so that the code after its loop does
 * not run on a state that is not the job's final one. Either the others have finished the job, or
 * the process was told to end. Let it pass: from the main thread it ends the process with one line
 * of output, and with status 0 or the signal's.
 */
public final class JobEndedError extends Error {
  private static final long serialVersionUID = 1;

  JobEndedError(String message) {
    super(message);
  }
}
