package dev.ucc.algorithm.schedule;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Which of a team's ranks share a host. Hosts are numbered by their lowest rank, which leads them.
 * Call with the progress lock held.
 */
public final class Placement {
  private final int[] hostOf;
  private final int[] hostStart;
  private final int[] byHost;
  private final int[] position;
  private final int[] leaderRanks;
  private final RankGroup all;
  private final RankGroup local;
  private final RankGroup leaders;
  private int rootHost;

  /** Takes any number for each rank's host. */
  public Placement(int[] hostIds, int rank) {
    int size = hostIds.length;
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] ranks = new int[size];
    hostOf = new int[size];
    for (int r = 0; r < size; r++) {
      ranks[r] = r;
      Integer known = numbers.putIfAbsent(hostIds[r], numbers.size());
      hostOf[r] = known == null ? numbers.size() - 1 : known;
    }
    hostStart = new int[numbers.size() + 1];
    for (int host : hostOf) {
      hostStart[host + 1]++;
    }
    for (int host = 0; host < hosts(); host++) {
      hostStart[host + 1] += hostStart[host];
    }
    int[] next = hostStart.clone();
    byHost = new int[size];
    position = new int[size];
    for (int r = 0; r < size; r++) {
      position[r] = next[hostOf[r]]++;
      byHost[position[r]] = r;
    }
    leaderRanks = new int[hosts()];
    for (int host = 0; host < hosts(); host++) {
      leaderRanks[host] = byHost[hostStart[host]];
    }
    int host = hostOf[rank];
    all = new RankGroup(ranks, rank);
    int[] neighbours = Arrays.copyOfRange(byHost, hostStart[host], hostStart[host + 1]);
    local = new RankGroup(neighbours, position[rank] - hostStart[host]);
    leaders = new RankGroup(leaderRanks, host);
  }

  public int hosts() {
    return hostStart.length - 1;
  }

  public int hostOf(int rank) {
    return hostOf[rank];
  }

  /** Returns the most ranks on any host. */
  public int ranksPerHost() {
    int most = 0;
    for (int host = 0; host < hosts(); host++) {
      most = Math.max(most, hostStart[host + 1] - hostStart[host]);
    }
    return most;
  }

  public RankGroup all() {
    return all;
  }

  public RankGroup local() {
    return local;
  }

  /** Returns one rank a host, with the root standing for its own. Valid until the next call. */
  public RankGroup leaders(int root) {
    leaderRanks[rootHost] = byHost[hostStart[rootHost]];
    rootHost = hostOf[root];
    leaderRanks[rootHost] = root;
    return leaders;
  }

  /** Returns the index in {@link #local} of this host's member of {@link #leaders}. */
  public int localLeader(int root) {
    return hostOf[root] == leaders.me() ? position[root] - hostStart[hostOf[root]] : 0;
  }

  /** Returns a rank's place when the ranks are sorted by host. */
  public int position(int rank) {
    return position[rank];
  }

  /** Returns the {@link #position} of a host's first rank, or the team's size after the last. */
  public int hostStart(int host) {
    return hostStart[host];
  }
}
