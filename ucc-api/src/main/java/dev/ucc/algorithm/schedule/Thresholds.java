package dev.ucc.algorithm.schedule;

/**
 * Where one algorithm gives way to the next, for n bytes in the larger buffer on p ranks or, among
 * leaders, p hosts. Those for small teams come from measurement. Those for large ones come from the
 * simulated network, whose table {@code scripts/scale simulate} prints.
 */
public final class Thresholds {
  private static final long KIB = 1024;

  private Thresholds() {}

  /** Returns whether a team is large enough for log p steps to be far fewer than p. */
  public static boolean isLarge(int p) {
    return p > 4;
  }

  public static boolean allreduceByDoubling(long n, int p) {
    return n <= (p == 2 ? 128 * KIB : 64 * KIB);
  }

  /**
   * Returns whether a ring is about as quick as halving or doubling. It is then the safer choice,
   * as it loads the switches less. A pass is bounded, so beyond 16 ranks its pieces are short.
   */
  public static boolean ringKeepsUp(long n, int p) {
    return !isLarge(p) || (p <= 16 && n >= 256 * KIB * p);
  }

  public static boolean reduceScatterDirectly(long n, int p) {
    return isLarge(p) ? p <= 16 && n < 256 * KIB * p : n <= 64 * KIB * p;
  }

  public static boolean reduceByTree(long n, int p) {
    return !isLarge(p) || n <= 96 * KIB;
  }

  public static boolean broadcastByTree(long n, int p) {
    return isLarge(p) ? n <= 96 * KIB : !broadcastByChain(n, p);
  }

  public static boolean broadcastByChain(long n, int p) {
    return n >= (isLarge(p) ? 384 : 256) * KIB * p;
  }

  public static boolean allgatherByBruck(long n, int p) {
    return isLarge(p) ? n <= 48 * KIB * p : p == 4 && n <= 8 * KIB * p;
  }

  /** For scatter too. A root takes dozens of messages sooner than they climb a tree. */
  public static boolean gatherByTree(long n, int p) {
    return isLarge(p) ? p >= 48 && n <= Math.min(32L * p, 8 * KIB) * p : p == 4 && n <= 8 * KIB * p;
  }

  public static boolean alltoallByBruck(long n, int p) {
    return p >= 24 && n <= Math.min(32L * p, 2 * KIB) * p;
  }

  /** The model loses no packets, so it has no say on the blocks that could flood a receiver. */
  public static boolean alltoallManyAtOnce(long n, int p) {
    return isLarge(p) ? n < 256 * KIB * p : n <= 64 * KIB * p;
  }
}
