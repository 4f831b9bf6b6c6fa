package dev.ucc.config;

/** The numbers from {@code first} to {@code last}, both included. */
public record Range(long first, long last) {
  /** The end that is written {@code inf}. */
  public static final long INFINITY = Long.MAX_VALUE;

  /** Every size in bytes. */
  public static final Range ALL_BYTES = new Range(0, INFINITY);

  /** Every number of ranks or hosts. */
  public static final Range ALL_COUNTS = new Range(1, INFINITY);

  /**
   * Reads a number of ranks or hosts, or a range of them: {@code 4}, {@code 2-8}, {@code 16-inf}.
   */
  public static Range parseCounts(String text) {
    int dash = text.indexOf('-');
    long first = Words.number((dash < 0 ? text : text.substring(0, dash)).strip());
    String end = text.substring(dash + 1).strip();
    long last = end.equalsIgnoreCase("inf") ? INFINITY : Words.number(end);
    if (first < 0 || last < Math.max(first, 1)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a count from 1 or a rising range, such as 4, 2-8 or 16-inf");
    }
    return new Range(Math.max(first, 1), last);
  }

  /** Returns whether the number is in the range. */
  public boolean contains(long number) {
    return first <= number && number <= last;
  }

  /** Returns whether the range holds all of another. */
  public boolean covers(Range other) {
    return first <= other.first && other.last <= last;
  }

  /** Returns the range as sizes in bytes, such as {@code 4k-inf}. */
  public String toBytesString() {
    return bytes(first) + "-" + bytes(last);
  }

  /** Returns the range as {@link #parseCounts} reads it. */
  @Override
  public String toString() {
    return first == last ? Long.toString(first) : first + "-" + (last == INFINITY ? "inf" : last);
  }

  private static String bytes(long bytes) {
    if (bytes == INFINITY) {
      return "inf";
    }
    int unit = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / 10, 4);
    String number = Long.toString(bytes >> (10 * unit));
    return unit == 0 ? number : number + "kmgt".charAt(unit - 1);
  }
}
