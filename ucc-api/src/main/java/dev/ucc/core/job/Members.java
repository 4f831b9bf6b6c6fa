package dev.ucc.core.job;

import dev.ucc.algorithm.schedule.Placement;
import dev.ucc.digest.Digests;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who is in a team. */
public final class Members {
  private static final long WORLD = 1;

  private final JobInfo job;
  private final long id;
  private final int[] worldRanks;
  private final int[] teamRanks;
  private final int rank;
  private final Placement placement;
  private volatile @Nullable String name;

  private Members(JobInfo job, long id, int[] worldRanks) {
    this.job = job;
    this.id = id;
    this.worldRanks = worldRanks;
    teamRanks = new int[job.size()];
    Arrays.fill(teamRanks, -1);
    int[] hosts = new int[worldRanks.length];
    for (int each = 0; each < hosts.length; each++) {
      teamRanks[worldRanks[each]] = each;
      hosts[each] = job.host(worldRanks[each]);
    }
    rank = teamRank(job.rank());
    placement = new Placement(hosts, rank);
  }

  public static Members world(JobInfo job) {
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
  public Members some(int[] ranks, long serial) {
    long childId = Digests.mix(Digests.mix(id) + serial);
    int[] chosen = new int[ranks.length];
    for (int each = 0; each < ranks.length; each++) {
      chosen[each] = worldRanks[ranks[each]];
      childId = Digests.mix(childId + chosen[each] + 1);
    }
    return new Members(job, childId, chosen);
  }

  public long id() {
    return id;
  }

  public String name() {
    String known = name;
    if (known == null) {
      known = name(id);
      name = known;
    }
    return known;
  }

  public void setName(String given) {
    name = given;
  }

  public static String name(long id) {
    return id == WORLD ? "world" : "team " + Long.toHexString(id >>> 40 | 1 << 24).substring(1);
  }

  public int rank() {
    return rank;
  }

  public int size() {
    return worldRanks.length;
  }

  public Placement placement() {
    return placement;
  }

  public int worldRank(int of) {
    return worldRanks[of];
  }

  public List<Integer> worldRanks() {
    List<Integer> ranks = new ArrayList<>();
    for (int each : worldRanks) {
      ranks.add(each);
    }
    return ranks;
  }

  public int worldSize() {
    return teamRanks.length;
  }

  /** Returns a world rank's rank in the team, or -1. */
  public int teamRank(int worldRank) {
    return teamRanks[worldRank];
  }

  /** Returns words such as {@code rank 2 (node3, pid 811)}. */
  public String describe(int of) {
    int worldRank = worldRanks[of];
    return worldRank == of
        ? job.describe(of)
        : "rank " + of + " (world rank " + worldRank + ", " + job.whereIs(worldRank) + ")";
  }

  public String hostName(int of) {
    return job.info(worldRank(of)).hostName();
  }
}
