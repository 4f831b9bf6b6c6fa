package dev.ucc.core;

import dev.ucc.algorithm.Placement;
import dev.ucc.core.call.Signature;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Who is in a team. */
final class Members {
  private static final long WORLD = 1;

  private final Job job;
  private final long id;
  private final int[] worldRanks;
  private final Map<Integer, Integer> teamRanks = new HashMap<>();
  private final int rank;
  private final Placement placement;

  private Members(Job job, long id, int[] worldRanks) {
    this.job = job;
    this.id = id;
    this.worldRanks = worldRanks;
    int[] hosts = new int[worldRanks.length];
    for (int each = 0; each < hosts.length; each++) {
      teamRanks.put(worldRanks[each], each);
      hosts[each] = job.host(worldRanks[each]);
    }
    rank = teamRank(job.rank());
    placement = new Placement(hosts, rank);
  }

  static Members world(Job job) {
    int[] ranks = new int[job.size()];
    for (int each = 0; each < ranks.length; each++) {
      ranks[each] = each;
    }
    return new Members(job, WORLD, ranks);
  }

  /**
   * Returns some of these members as a new team.
   *
   * @param serial a number that they agree on, and have not used for the same list
   */
  Members some(int[] ranks, long serial) {
    long childId = Signature.mix(Signature.mix(id) + serial);
    int[] chosen = new int[ranks.length];
    for (int each = 0; each < ranks.length; each++) {
      chosen[each] = worldRanks[ranks[each]];
      childId = Signature.mix(childId + chosen[each] + 1);
    }
    return new Members(job, childId, chosen);
  }

  long id() {
    return id;
  }

  String name() {
    return id == WORLD ? "world" : "team " + Long.toHexString(id >>> 40 | 1 << 24).substring(1);
  }

  int rank() {
    return rank;
  }

  int size() {
    return worldRanks.length;
  }

  Placement placement() {
    return placement;
  }

  int worldRank(int of) {
    return worldRanks[of];
  }

  List<Integer> worldRanks() {
    List<Integer> ranks = new ArrayList<>();
    for (int each : worldRanks) {
      ranks.add(each);
    }
    return ranks;
  }

  /** Returns a world rank's rank in the team, or -1. */
  int teamRank(int worldRank) {
    return teamRanks.getOrDefault(worldRank, -1);
  }

  /** Returns words such as {@code rank 2 (node3, pid 811)}. */
  String describe(int of) {
    int worldRank = worldRanks[of];
    return worldRank == of
        ? job.describe(of)
        : "rank " + of + " (world rank " + worldRank + ", " + job.whereIs(worldRank) + ")";
  }
}
