package dev.ucc.tests.conformance;

import dev.ucc.Ucc;
import dev.ucc.kit.MemoryKind;
import dev.ucc.kit.TransportConformance;
import java.util.List;
import org.junit.jupiter.api.Tag;

/** The optional path of shm on which ranks read each other's native buffers directly. */
@Tag("long")
class ShmReadingPeersConformanceTest extends TransportConformance {
  ShmReadingPeersConformanceTest() {
    super("shm");
  }

  @Override
  protected void configure(Ucc.Builder job) {
    job.set("UCC_TL_SHM_READ_PEERS", "yes");
  }

  @Override
  protected List<MemoryKind> memory() {
    return MemoryKind.host().stream().filter(kind -> kind.toString().contains("NATIVE")).toList();
  }

  @Override
  protected List<Integer> teamSizes() {
    return List.of(2, 3);
  }

  @Override
  protected int minimumCases() {
    return 0;
  }
}
