package dev.ucc.spark;

import dev.ucc.PeerFailedException;
import dev.ucc.UccException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells a failure that only follows from another rank's from one that began on this rank. */
final class Echoes {
  /** An abort has no type of its own, so only its message says which rank it came from. */
  private static final Pattern ABORT =
      Pattern.compile(
          ": rank (?:\\d+ \\(world rank )?(\\d+)[^)]*\\) (?:aborted|was interrupted|failed in)");

  private Echoes() {}

  /** Looks through the causes too, since the user's code or Spark's may have wrapped the error. */
  static boolean isEcho(Throwable error, int rank) {
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable each = error; each != null && seen.add(each); each = each.getCause()) {
      if (each instanceof PeerFailedException) {
        return true;
      } else if (each instanceof UccException) {
        Matcher abort = ABORT.matcher(String.valueOf(each.getMessage()));
        if (abort.find()) {
          return !abort.group(1).equals(Integer.toString(rank));
        }
      }
    }
    return false;
  }
}
