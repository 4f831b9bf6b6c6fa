package dev.ucc.tools.info;

import java.util.List;
import java.util.stream.Stream;

/**
 * What to report. With none of the three parts chosen, it is the overview.
 *
 * @param teamSize the ranks of the team whose scores are shown
 * @param hosts the hosts over which that team is spread evenly
 */
public record Query(
    String version, boolean config, boolean scores, boolean algorithms, int teamSize, int hosts) {

  /** Returns the arguments for {@link InfoMain}. */
  public List<String> toArguments() {
    return Stream.<Object>of(version, config, scores, algorithms, teamSize, hosts)
        .map(String::valueOf)
        .toList();
  }

  static Query fromArguments(String[] args) {
    return new Query(
        args[0],
        Boolean.parseBoolean(args[1]),
        Boolean.parseBoolean(args[2]),
        Boolean.parseBoolean(args[3]),
        Integer.parseInt(args[4]),
        Integer.parseInt(args[5]));
  }
}
