package dev.ucc.kit;

import dev.ucc.spi.Transport;
import java.util.List;

/**
 * Holds the hierarchical algorithms to the rules about collectives, over the links of two
 * transports, with even, uneven and interleaved placements.
 */
public abstract class HierarchyConformance extends CollectiveConformance {
  private final String withinHosts;
  private final String betweenHosts;

  /** Names the transport for ranks on one host, and the one for the rest. */
  protected HierarchyConformance(String withinHosts, String betweenHosts) {
    this.withinHosts = withinHosts;
    this.betweenHosts = betweenHosts;
  }

  @Override
  final Subject subject() {
    List<Transport> transports = List.of(installed(withinHosts), installed(betweenHosts));
    List<List<Integer>> placements =
        List.of(
            List.of(0, 1, 1),
            List.of(0, 0, 1, 1),
            List.of(0, 1, 0, 1, 0),
            List.of(2, 0, 1, 1, 0, 1),
            List.of(0, 0, 0, 0, 0, 1, 0),
            List.of(0, 1, 2, 3, 4, 2, 1, 2));
    return new Subject("hier", null, transports, memory(), placements, patience(), this::job);
  }
}
