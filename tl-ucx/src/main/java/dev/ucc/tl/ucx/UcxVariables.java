package dev.ucc.tl.ucx;

import java.util.List;

/** Sets those of the process's variables in which UCX's own defaults do not suit. */
final class UcxVariables {
  private UcxVariables() {}

  static void setBeforeLoading() {
    // On loading, UCX would take the signals that the JVM causes on purpose, and SIGHUP.
    NativeCalls.setVariable("UCX_ERROR_SIGNALS", "", true);
    NativeCalls.setVariable("UCX_DEBUG_SIGNO", "0", true);
    setDefault("UCX_LOG_FILE", "stderr");
    // Closing an endpoint ends a rendezvous, but not an eager message that has come in part. So
    // users' memory, which moves from this size on, must go by rendezvous.
    setDefault("UCX_RNDV_THRESH", "128k");
  }

  /** Takes a context's {@link Ucp#resources}, since UCX warns of a variable that none reads. */
  static void setBeforeWorker(List<String> resources) {
    for (String resource : resources) {
      if (resource.startsWith("tcp/")) {
        setDefault("UCX_TCP_TX_SEG_SIZE", "64k"); // One system call for each 8 KiB is too slow.
        // A blocking connect that is refused, as by a peer that has just died, aborts the process.
        setDefault("UCX_TCP_CONN_NB", "y");
      } else if (resource.startsWith("posix/") || resource.startsWith("sysv/")) {
        setDefault(
            "UCX_MM_ERROR_HANDLING", "y"); // Else they serve no endpoint that reports errors.
      }
    }
  }

  private static void setDefault(String name, String value) {
    NativeCalls.setVariable(name, value, false);
  }
}
