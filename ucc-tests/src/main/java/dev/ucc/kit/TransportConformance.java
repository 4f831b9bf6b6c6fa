package dev.ucc.kit;

import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Holds a transport to every rule of the SPI. Ranks run as threads of the test's JVM.
 *
 * {@snippet :
 * class UdsConformanceTest extends TransportConformance {
 *   UdsConformanceTest() {
 *     super("uds");
 *   }
 * }
 * }
 */
@SuppressWarnings("IdentifierName") // A test's name starts with its rule.
public abstract class TransportConformance extends CollectiveConformance {
  private final Transport transport;

  /** Names a transport that {@link java.util.ServiceLoader} finds. */
  protected TransportConformance(String name) {
    this(installed(name));
  }

  /** Takes a provider, which need not be installed. */
  protected TransportConformance(Transport transport) {
    this.transport = transport;
  }

  /** Returns where to put buffers. At least one kind must not be confined. */
  protected List<MemoryKind> memory() {
    return MemoryKind.host();
  }

  /** Returns the sizes of the teams to sweep. */
  protected List<Integer> teamSizes() {
    return List.of(1, 2, 3, 4, 5, 6, 7, 8);
  }

  /**
   * Names transports to allow beside this one, for the calls that it refuses. One without links or
   * host memory needs some.
   */
  protected List<String> companions() {
    return List.of();
  }

  @Override
  final Subject subject() {
    List<Transport> allowed = new ArrayList<>(List.of(transport));
    companions().forEach(name -> allowed.add(installed(name)));
    List<List<Integer>> placements = new ArrayList<>();
    for (int size : teamSizes()) {
      int hosts = transport.crossesHosts() && size % 3 == 0 ? 3 : 1;
      placements.add(IntStream.range(0, size).mapToObj(rank -> rank % hosts).toList());
    }
    return new Subject(transport.name(), transport, memory(), placements, () -> job(allowed));
  }
}
