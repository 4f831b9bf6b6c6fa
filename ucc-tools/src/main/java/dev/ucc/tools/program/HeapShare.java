package dev.ucc.tools.program;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;

/** The default limit on a rank's heap: an equal share of three quarters of the host's memory. */
final class HeapShare {
  private static final int HEAPS_PERCENT = 75;
  private static final long MIB = 1 << 20;

  private HeapShare() {}

  /** Returns the limit for each of so many ranks on this host, or in this container. */
  static long bytes(int localRanks) {
    return bytes(
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize(),
        localRanks);
  }

  /** Rounds down to what the JVM would round up to: a multiple of its collector's region. */
  static long bytes(long memoryBytes, int localRanks) {
    long share = memoryBytes / 100 * HEAPS_PERCENT / localRanks;
    long unit = Math.max(2 * MIB, Long.highestOneBit(share) / 256);
    return Math.max(unit, share / unit * unit);
  }

  /** Returns the options that set a limit. */
  static List<String> options(long limitBytes) {
    // Unlike -Xmx, these give way to an -Xmx or -Xms from anywhere. A percentage alone would not
    // do, because the JVM raises a small result to about 128 MiB.
    return List.of("-XX:MaxRAMPercentage=" + HEAPS_PERCENT, "-XX:ErgoHeapSizeLimit=" + limitBytes);
  }
}
