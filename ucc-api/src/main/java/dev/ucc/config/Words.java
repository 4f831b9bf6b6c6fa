package dev.ucc.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** The small steps of reading what people type, and of writing for them. */
public final class Words {
  private static final int MIN_RUN = 5;
  private static final int MAX_LISTED = 10;

  private Words() {}

  /** Splits at any of the separators, strips each part, and drops the empty ones. */
  public static List<String> split(String text, String separators) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int i = 0; i <= text.length(); i++) {
      if (i == text.length() || separators.indexOf(text.charAt(i)) >= 0) {
        String part = text.substring(start, i).strip();
        if (!part.isEmpty()) {
          parts.add(part);
        }
        start = i + 1;
      }
    }
    return parts;
  }

  /** Returns the value of 1 to 18 decimal digits, or -1 for any other text. */
  public static long number(String text) {
    if (text.isEmpty() || text.length() > 18) {
      return -1;
    }
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return -1;
      }
    }
    return Long.parseLong(text);
  }

  /** Returns the first of the candidates that take the fewest edits to reach from a word. */
  static String nearest(String word, Collection<String> candidates) {
    String nearest = "";
    int fewest = Integer.MAX_VALUE;
    for (String candidate : candidates) {
      int edits = edits(word, candidate);
      if (edits < fewest) {
        nearest = candidate;
        fewest = edits;
      }
    }
    return nearest;
  }

  /** Returns the Levenshtein distance. */
  private static int edits(String from, String to) {
    int[] row = new int[to.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }

  /** Returns {@code rank 1}, {@code ranks 1, 3} or {@code ranks 1, 3-99}. */
  public static String ranks(Collection<Integer> ranks) {
    return (ranks.size() == 1 ? "rank " : "ranks ") + String.join(", ", runs(List.copyOf(ranks)));
  }

  /** As {@link #ranks}, cut short to fit a line. */
  public static String someRanks(List<Integer> ranks) {
    List<String> runs = runs(ranks);
    return runs.size() <= MAX_LISTED
        ? ranks(ranks)
        : "ranks "
            + String.join(", ", runs.subList(0, MAX_LISTED))
            + ", ... ("
            + ranks.size()
            + " in all)";
  }

  private static List<String> runs(List<Integer> ranks) {
    List<String> runs = new ArrayList<>();
    for (int i = 0; i < ranks.size(); ) {
      int length = 1;
      while (i + length < ranks.size() && ranks.get(i + length) == ranks.get(i) + length) {
        length++;
      }
      runs.add(
          length < MIN_RUN
              ? ranks.get(i).toString()
              : ranks.get(i) + "-" + ranks.get(i + length - 1));
      i += length < MIN_RUN ? 1 : length;
    }
    return runs;
  }

  /** Replaces the characters that would steer a terminal. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]", "?");
  }

  /** Returns a time with about three digits, such as {@code 1.52 ms}. */
  public static String duration(long nanos) {
    return nanos < 999_500
        ? rounded(nanos / 1e3, "us")
        : nanos < 999_500_000 ? rounded(nanos / 1e6, "ms") : rounded(nanos / 1e9, "s");
  }

  /** Returns a size with about three digits, such as {@code 1.50 MiB}. */
  public static String size(long bytes) {
    int power = (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10;
    return power == 0
        ? bytes + " B"
        : rounded((double) bytes / (1L << (10 * power)), "KMGTPE".charAt(power - 1) + "iB");
  }

  private static String rounded(double value, String unit) {
    return String.format(
        Locale.ROOT, value < 10 ? "%.2f %s" : value < 100 ? "%.1f %s" : "%.0f %s", value, unit);
  }
}
