package dev.ucc.tests.networks;

import dev.ucc.Ucc;
import dev.ucc.kit.TransportConformance;
import dev.ucc.tests.soak.TestNetwork;
import java.util.List;
import java.util.Map;

/**
 * The kit on the {@link TestNetwork}. With {@code TEST_FULL_SWEEP} set, it has all sizes of team.
 */
class NetworkConformance extends TransportConformance {
  private static final Map<String, String> SETTINGS = TestNetwork.settings("tcp");
  private static final boolean FULL = System.getenv("TEST_FULL_SWEEP") != null;

  NetworkConformance() {
    super(SETTINGS.get("UCC_TLS"));
  }

  @Override
  protected void configure(Ucc.Builder job) {
    SETTINGS.forEach(job::set);
  }

  @Override
  protected List<Integer> teamSizes() {
    return FULL ? super.teamSizes() : List.of(3);
  }

  @Override
  protected int minimumCases() {
    return FULL ? super.minimumCases() : 0;
  }
}
