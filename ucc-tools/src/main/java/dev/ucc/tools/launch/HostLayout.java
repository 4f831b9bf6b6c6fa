package dev.ucc.tools.launch;

import dev.ucc.tools.hosts.Host;
import dev.ucc.tools.hosts.RankPlacement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A placement as it looks from this host, which may stand in it under several names.
 *
 * @param local the ranks on this host, in order
 * @param remote the ranks on each other host
 */
public record HostLayout(List<Integer> local, Map<Host, List<Integer>> remote) {
  /** Looks up no name. */
  public static HostLayout of(RankPlacement placement) {
    HostLayout layout = new HostLayout(new ArrayList<>(), new LinkedHashMap<>());
    Map<String, List<Integer>> byName = new HashMap<>();
    for (int rank = 0; rank < placement.ranks(); rank++) {
      Host host = placement.hostOfRank().get(rank);
      List<Integer> ranks = byName.get(host.name());
      if (ranks == null) {
        ranks = layout.local;
        if (!host.isLocal()) {
          ranks = new ArrayList<>();
          layout.remote.put(host, ranks);
        }
        byName.put(host.name(), ranks);
      }
      ranks.add(rank);
    }
    return layout;
  }
}
