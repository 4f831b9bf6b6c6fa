package dev.ucc.tl.shm;

/**
 * What one collective of about one size costs this member, with copies through the board and with
 * reads from the peer's process. Which is quicker turns on whether the cores share a cache, and
 * that can change while a job runs, so now and then a few calls try the other way. All members try
 * at the same calls, so each learns what its lending costs a reader from the peers' lending to it.
 */
final class Costs {
  private static final int PERIOD = 128;
  private static final int TRIALS = 4;

  /** After a change of way, so many calls only warm the caches. */
  private static final int WARMING = 2;

  /** Reading must win by this much, since it also makes the lender wait. */
  private static final double MARGIN = 0.9;

  private final boolean overlapped;
  private final double[] giving = new double[2];
  private final double[] taking = new double[2];
  private int calls = PERIOD - 2 * TRIALS - 1;

  /** Takes whether one member gives while the others take, so that the two costs do not add up. */
  Costs(boolean overlapped) {
    this.overlapped = overlapped;
  }

  /** Starts a call, and returns whether to lend in it. */
  boolean next() {
    calls = (calls + 1) % PERIOD;
    double saved = overlapped ? 0 : giving[0] - giving[1];
    boolean better = taking[1] > 0 && taking[1] < MARGIN * (taking[0] + saved);
    return better != (calls >= PERIOD - TRIALS);
  }

  /** Takes the call's nanoseconds a byte; those of taking are 0 if this member took nothing. */
  void record(boolean lent, double givingCost, boolean borrowed, double takingCost) {
    if (calls % TRIALS >= WARMING) {
      update(giving, lent, givingCost);
      update(taking, borrowed, takingCost);
    }
  }

  /** Follows a fall at once and a rise slowly, because a lost core only ever adds time. */
  private static void update(double[] costs, boolean read, double cost) {
    int way = read ? 1 : 0;
    if (cost > 0) {
      costs[way] = costs[way] == 0 ? cost : Math.min(cost, costs[way] * 1.5);
    }
  }
}
