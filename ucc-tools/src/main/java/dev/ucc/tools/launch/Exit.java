package dev.ucc.tools.launch;

/** How a rank's process ended. The host's name is empty for this one. */
record Exit(int rank, String host, long pid, int status) {
  /** Like a shell, the JDK reports death by a signal as this plus the signal's number. */
  static final int SIGNALLED = 128;

  /** Signals 1 to 15 are the usual ends; a higher status is more likely the program's choice. */
  private static final int SIGTERM = 15;

  static final int BY_USR1 = SIGNALLED + 10;

  /** Returns whether TERM or USR1 has ended it, on which a managed job's member leaves. */
  boolean wasAskedToEnd() {
    return status == SIGNALLED + SIGTERM || status == BY_USR1;
  }

  /** Returns the end of a sentence that starts with the rank. */
  String how() {
    return status > SIGNALLED && status <= SIGNALLED + SIGTERM
        ? "was killed by signal " + (status - SIGNALLED)
        : "exited with status " + status;
  }

  /** Returns the whole sentence. */
  @Override
  public String toString() {
    return "rank "
        + rank
        + " ("
        + (host.isEmpty() ? "" : host + ", ")
        + "pid "
        + pid
        + ") "
        + how();
  }
}
