package dev.ucc.spark;

import dev.ucc.PeerFailedException;
import dev.ucc.TeamAbortedException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** Tells a failure that only follows from another rank's from one that began on this rank. */
final class SecondaryFailures {
  private SecondaryFailures() {}

  /** Looks through the causes too, since the user's code or Spark's may have wrapped the error. */
  static boolean isEcho(Throwable error) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable each = error; each != null && seen.add(each); each = each.getCause()) {
      if (each instanceof PeerFailedException) {
        return true;
      } else if (each instanceof TeamAbortedException abort) {
        return abort.isRemote();
      }
    }
    return false;
  }
}
