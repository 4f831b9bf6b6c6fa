package dev.ucc.algorithm.schedule;

import java.util.List;

/**
 * What things cost on a simulated cluster. Each rank has a host, one core and one full-duplex port,
 * and the switches never block. Rates are in bytes a nanosecond, which is GB/s. The figures are
 * assumptions, not measurements.
 *
 * @param latencyNanos from one rank's socket to the other's
 * @param overheadNanos of the core, for each send and for each receive
 * @param wireRate of a port, each way
 * @param socketRate at which the core copies to or from a socket
 * @param memoryRate at which the core copies or combines
 */
public record NetworkModel(
    String name,
    double latencyNanos,
    double overheadNanos,
    double wireRate,
    double socketRate,
    double memoryRate) {
  public static final NetworkModel ETHERNET_25 =
      new NetworkModel("25 Gb/s", 15_000, 2_000, 3, 6, 10);
  static final NetworkModel ETHERNET_100 = new NetworkModel("100 Gb/s", 8_000, 1_500, 12, 10, 15);
  public static final List<NetworkModel> ALL = List.of(ETHERNET_25, ETHERNET_100);

  /** What the core takes to plan and start one copy or reduction, whatever its length. */
  static final double STEP_NANOS = 20;

  /** A send is complete once no more than this waits in the kernel. */
  static final int SOCKET_BYTES = 1 << 20;

  static final int HEADER_BYTES = 56;

  /** Returns how far a sender may go before the receive has started, as the links allow. */
  static int windowBytes(int ranks) {
    return Math.clamp((16 << 20) / ranks, 128 << 10, 1 << 20);
  }
}
