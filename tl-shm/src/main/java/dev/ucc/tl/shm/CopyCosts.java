package dev.ucc.tl.shm;

import org.jspecify.annotations.Nullable;

/**
 * What one collective of about one size costs this member, with copies through the team's segment
 * and with reads from the peer's process. Which is quicker turns on whether the cores share a
 * cache, and that can change while a job runs, so now and then a few calls try the other way. All
 * members try at the same calls, so each learns what its lending costs a reader from the peers'
 * lending to it.
 */
final class CopyCosts {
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
  CopyCosts(boolean overlapped) {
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

  /** Times one collective's calls, and keeps their costs by size. When off it reads no clock. */
  static final class Meter {
    private final boolean overlapped;
    private final @Nullable CopyCosts[] bySize = new CopyCosts[Long.SIZE];
    private CopyCosts current;
    private boolean on;
    private boolean lends;
    private long callBytes;
    private long markNanos;
    private long givingNanos;
    private long takingNanos;

    Meter(boolean overlapped) {
      this.overlapped = overlapped;
      current = new CopyCosts(overlapped);
    }

    /** Counts a call of that size, and returns whether to lend in it. */
    boolean next(long bytes) {
      int size = Long.numberOfLeadingZeros(bytes);
      CopyCosts known = bySize[size];
      current = known != null ? known : new CopyCosts(overlapped);
      bySize[size] = current;
      callBytes = bytes;
      lends = current.next();
      return lends;
    }

    /** Starts to time the call that was last counted. */
    void start() {
      on = true;
      givingNanos = 0;
      takingNanos = 0;
    }

    boolean isOn() {
      return on;
    }

    /** Begins a turn, and returns the time since the last mark. */
    long mark() {
      if (!on) {
        return 0;
      }
      long before = markNanos;
      markNanos = System.nanoTime();
      return markNanos - before;
    }

    void afterGiving(boolean gave) {
      long nanos = mark();
      givingNanos += gave ? nanos : 0;
    }

    void afterTaking() {
      takingNanos += mark();
    }

    /** Records the call: whether this member read a peer's process, and whether any peer at all. */
    void stop(boolean borrowed, boolean took) {
      on = false;
      current.record(
          lends,
          (double) givingNanos / callBytes,
          borrowed,
          took ? (double) takingNanos / callBytes : 0);
    }
  }
}
