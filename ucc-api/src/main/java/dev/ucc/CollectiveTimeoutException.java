package dev.ucc;

import java.util.Arrays;
import java.util.List;

/** A call passed its deadline. */
public class CollectiveTimeoutException extends UccException {
  private static final long serialVersionUID = 1L;

  private final int[] absentRanks;

  /** Creates an exception that names the ranks that were waited for. */
  public CollectiveTimeoutException(String message, List<Integer> absentRanks) {
    super(message);
    this.absentRanks = absentRanks.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns the team's ranks that had not arrived or did not answer, in ascending order. */
  public List<Integer> absentRanks() {
    return Arrays.stream(absentRanks).boxed().toList();
  }
}
