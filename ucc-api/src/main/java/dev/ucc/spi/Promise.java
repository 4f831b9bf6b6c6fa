package dev.ucc.spi;

import java.util.Set;

/**
 * A promise about the numbers that reductions give. The shared algorithms keep them all. A
 * transport whose own algorithms cannot leaves some out of {@link Transport#promises}.
 */
public final class Promise {
  /** An allreduce gives all ranks identical bits. */
  public static final Promise SAME_ON_ALL_RANKS = new Promise("the same bits on all ranks");

  /** A run with the same ranks, settings and values gives the same bits again. */
  public static final Promise REPEATABLE = new Promise("the same bits in every run");

  /** NaN wins a minimum or maximum, combining gives the canonical NaN, and -0.0 is below 0.0. */
  public static final Promise NAN_WINS = new Promise("NaN wins");

  /** Float16 and bfloat16 accumulate in float32, and round once. */
  public static final Promise HALVES_ROUND_ONCE = new Promise("halves round once");

  /** An average divides at the end, and an integer one does not overflow on the way. */
  public static final Promise AVERAGE_DIVIDES_LAST = new Promise("an average divides last");

  private static final Set<Promise> ALL =
      Set.of(SAME_ON_ALL_RANKS, REPEATABLE, NAN_WINS, HALVES_ROUND_ONCE, AVERAGE_DIVIDES_LAST);

  private final String words;

  private Promise(String words) {
    this.words = words;
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static Set<Promise> all() {
    return ALL;
  }

  @Override
  public String toString() {
    return words;
  }
}
