package dev.ucc.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The heading of a part of the file, such as {@code [team_size=4 ppn=1 nnodes=4]}.
 *
 * @param byProcessor whether it has one of UCC's conditions on the processor. Such a section never
 *     applies: those are local facts, on which ranks may differ.
 */
record Section(Range teamSize, Range ranksPerHost, Range hosts, boolean byProcessor) {
  /** Reads what stands between the brackets. */
  static Section parse(String text) {
    Range teamSize = Range.ALL_COUNTS;
    Range ranksPerHost = Range.ALL_COUNTS;
    Range hosts = Range.ALL_COUNTS;
    boolean byProcessor = false;
    List<String> keys = new ArrayList<>();
    for (String condition : Words.split(tighten(text.toLowerCase(Locale.ROOT)), ", \t")) {
      int equals = condition.indexOf('=');
      String key = condition.substring(0, Math.max(equals, 0));
      String value = condition.substring(equals + 1);
      switch (key) {
        case "team_size" -> teamSize = Range.parseCounts(value);
        case "ppn" -> ranksPerHost = Range.parseCounts(value);
        case "nnodes" -> hosts = Range.parseCounts(value);
        case "vendor", "model", "sock" -> byProcessor = true;
        default ->
            throw new IllegalArgumentException(
                "\""
                    + condition
                    + "\" is not a condition; expected team_size, ppn or nnodes, as in [team_size=4-8 nnodes=2]");
      }
      if (keys.contains(key)) {
        throw new IllegalArgumentException(key + " is given twice");
      }
      keys.add(key);
    }
    return new Section(teamSize, ranksPerHost, hosts, byProcessor);
  }

  /** Drops the spaces round each {@code =} and {@code -}, so that the rest part the conditions. */
  private static String tighten(String text) {
    StringBuilder tight = new StringBuilder();
    for (String word : Words.split(text, " \t")) {
      boolean joins =
          tight.isEmpty()
              || "=-".indexOf(tight.charAt(tight.length() - 1)) >= 0
              || "=-".indexOf(word.charAt(0)) >= 0;
      tight.append(joins ? "" : " ").append(word);
    }
    return tight.toString();
  }

  boolean matches(int actualTeamSize, int actualRanksPerHost, int actualHosts) {
    return teamSize.contains(actualTeamSize)
        && ranksPerHost.contains(actualRanksPerHost)
        && hosts.contains(actualHosts);
  }

  /** Returns the heading in one spelling, whichever way it was written. */
  @Override
  public String toString() {
    String conditions =
        condition(" team_size=", teamSize)
            + condition(" ppn=", ranksPerHost)
            + condition(" nnodes=", hosts);
    return "[" + conditions.strip() + "]";
  }

  private static String condition(String key, Range range) {
    return range.covers(Range.ALL_COUNTS) ? "" : key + range;
  }
}
