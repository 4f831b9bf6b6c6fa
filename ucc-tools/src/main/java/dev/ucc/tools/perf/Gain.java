package dev.ucc.tools.perf;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * How an algorithm did at one size, against the present choice.
 *
 * @param speedUp the present choice's time over its own: the lesser of the rounds' median ratio and
 *     the ratio of the best rounds
 * @param clear whether it is both well ahead and ahead in nearly every round
 * @param present whether it is the present choice
 */
record Gain(double speedUp, boolean clear, boolean present) {
  static final Gain PRESENT = new Gain(1, false, true);

  /** For an algorithm that does not serve the size, or was far behind. */
  static final Gain NONE = new Gain(0, false, false);

  private static final double CLEAR_SPEED_UP = 1.1;
  private static final double TOLERATED_SPEED_UP = 0.95;

  /** Lets a range run on through sizes that have its algorithm anyway, so that no gap opens. */
  private static final double WORTH_OF_PRESENT = 1e-6;

  /** Compares the times of the same rounds. */
  static Gain of(double[] presentNanos, double[] ownNanos) {
    double[] ratios =
        IntStream.range(0, ownNanos.length)
            .mapToDouble(round -> presentNanos[round] / ownNanos[round])
            .sorted()
            .toArray();
    double median = ratios[ratios.length / 2];
    long lost = Arrays.stream(ratios).filter(ratio -> ratio <= 1).count();
    // Noise only adds time, so the best rounds must tell the same story.
    double speedUp = Math.min(median, least(presentNanos) / least(ownNanos));
    return new Gain(speedUp, speedUp >= CLEAR_SPEED_UP && lost <= 1, false);
  }

  /** Returns what holds in this measurement and in a second one. */
  Gain confirmedBy(Gain other) {
    return new Gain(
        Math.min(speedUp, other.speedUp), clear && other.clear, present && other.present);
  }

  /** Returns what this size adds to a range, as a logarithm. A gain counts only if it is clear. */
  double worth() {
    if (present) {
      return WORTH_OF_PRESENT;
    } else if (speedUp < TOLERATED_SPEED_UP) {
      return Double.NEGATIVE_INFINITY;
    }
    return Math.log(clear ? speedUp : Math.min(1, speedUp));
  }

  private static double least(double[] nanos) {
    return Arrays.stream(nanos).min().orElseThrow();
  }
}
