package dev.ucc.tools.hosts;

import dev.ucc.tools.program.LaunchException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The host of each rank. Ranks take the hosts' slots in rounds, until all have a place. */
public record RankPlacement(List<Host> hostOfRank) {
  /** Far more than any host has cores, and few enough that a mistyped number starts nothing. */
  private static final int MAX_RANKS_PER_HOST = 4096;

  /** Places all ranks on this host. */
  public static RankPlacement local(int ranks) {
    checkFits(ranks, "this host");
    return new RankPlacement(
        Collections.nCopies(ranks, new Host("localhost", ranks, Host.UNLIMITED)));
  }

  /**
   * Places ranks.
   *
   * @param byNode whether the hosts take one rank each in turn, and not all their slots at once
   * @throws LaunchException if the hosts' limits leave too little room
   */
  public static RankPlacement of(List<Host> hosts, int ranks, boolean byNode) {
    List<Host> placed = new ArrayList<>();
    int[] taken = new int[hosts.size()];
    for (long round = 1; placed.size() < ranks; round++) {
      int before = placed.size();
      for (int seen = -1; seen < placed.size(); ) {
        seen = placed.size();
        for (int i = 0; i < taken.length; i++) {
          Host host = hosts.get(i);
          long free = Math.min(round * host.slots(), host.maxSlots()) - taken[i];
          int count = Math.clamp(free, 0, Math.min(byNode ? 1 : ranks, ranks - placed.size()));
          placed.addAll(Collections.nCopies(count, host));
          taken[i] += count;
          checkFits(taken[i], host.name());
        }
      }
      if (placed.size() == before) {
        throw new LaunchException(
            LaunchException.MISUSE,
            "%d ranks are too many: the hosts' max_slots add up to %d".formatted(ranks, before));
      }
    }
    return new RankPlacement(List.copyOf(placed));
  }

  private static void checkFits(int ranks, String host) {
    if (ranks > MAX_RANKS_PER_HOST) {
      throw new LaunchException(
          LaunchException.MISUSE,
          "too many ranks for " + host + ": one host takes at most " + MAX_RANKS_PER_HOST);
    }
  }

  /** Returns the number of ranks. */
  public int ranks() {
    return hostOfRank.size();
  }
}
