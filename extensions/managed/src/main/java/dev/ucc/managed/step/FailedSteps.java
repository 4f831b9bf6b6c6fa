package dev.ucc.managed.step;

import dev.ucc.UccException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** The steps that have failed since the last commit. */
public final class FailedSteps {
  private static final int KEPT_CAUSES = 8;
  private static final int DESCRIPTION_CHARS = 1000;

  private record Cause(Throwable last, int times) {}

  private final SequencedMap<String, Cause> causes = new LinkedHashMap<>();
  private int count;

  /** Returns an error's words, short enough to send to the other members. */
  static String describe(Throwable error) {
    String message = error.getMessage();
    String text = error instanceof UccException && message != null ? message : error.toString();
    return text.length() <= DESCRIPTION_CHARS ? text : text.substring(0, DESCRIPTION_CHARS) + "...";
  }

  public int count() {
    return count;
  }

  public void clear() {
    causes.clear();
    count = 0;
  }

  public void add(Throwable error) {
    count++;
    String text = describe(error);
    Cause earlier = causes.remove(text);
    causes.put(text, new Cause(error, earlier == null ? 1 : earlier.times() + 1));
    if (causes.size() > KEPT_CAUSES) {
      causes.pollFirstEntry();
    }
  }

  /** Returns an exception that lists the latest causes, and has the last as its own. */
  public UccException giveUp(String why) {
    StringBuilder text = new StringBuilder("shouldCommit: " + why + ". The latest causes:");
    for (Map.Entry<String, Cause> cause : causes.entrySet()) {
      int times = cause.getValue().times();
      text.append("\n  ").append(cause.getKey()).append(times > 1 ? " (" + times + " times)" : "");
    }
    UccException end = new UccException(text.toString(), causes.lastEntry().getValue().last());
    causes.values().stream().limit(causes.size() - 1L).forEach(c -> end.addSuppressed(c.last()));
    return end;
  }
}
