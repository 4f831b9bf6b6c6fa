package dev.ucc.tools.perf;

import dev.ucc.config.Range;
import java.util.ArrayList;
import java.util.List;

/**
 * Neighbouring sizes, by their indices and with both ends included, that one algorithm takes over.
 */
record SizeRange(int algorithm, int first, int last) {
  /** What a stretch must gain, summed over its sizes: a quarter at one, or 12% at each of two. */
  private static final double PRICE = Math.log(1.25);

  /** A measured size up to this stands for all below it. */
  private static final long TINY_BYTES = 64;

  /** A measured size from this, less what rounding to blocks takes, stands for all above it. */
  private static final long HUGE_BYTES = 15 << 20;

  /**
   * Returns the stretches, in order, that gain the most beyond their price. Sizes outside them keep
   * the present choice.
   *
   * @param gains by algorithm and then by size
   * @param shortest the fewest sizes in a stretch
   */
  static List<SizeRange> best(Gain[][] gains, int sizes, int shortest) {
    // For each number of sizes from the smallest: the most worth, and the stretches that give it.
    double[] worth = new double[sizes + 1];
    List<List<SizeRange>> plans = new ArrayList<>(List.of(List.of()));
    for (int end = 1; end <= sizes; end++) {
      worth[end] = worth[end - 1];
      List<SizeRange> plan = plans.getLast();
      for (int algorithm = 0; algorithm < gains.length; algorithm++) {
        double sum = -PRICE;
        for (int first = end - 1; first >= 0; first--) {
          sum += gains[algorithm][first].worth();
          if (end - first >= shortest && worth[first] + sum > worth[end]) {
            worth[end] = worth[first] + sum;
            plan = new ArrayList<>(plans.get(first));
            plan.add(new SizeRange(algorithm, first, end - 1));
          }
        }
      }
      plans.add(plan);
    }
    return plans.getLast();
  }

  /** Returns this stretch's part of a list by size. */
  <T> List<T> of(List<T> bySize) {
    return bySize.subList(first, last + 1);
  }

  /** Returns the sizes that this stands for: up to half way to each measured neighbour. */
  Range bytes(List<Long> sizes) {
    long smallest = sizes.get(first);
    long largest = sizes.get(last);
    long below = smallest <= TINY_BYTES ? 0 : smallest;
    long above = largest >= HUGE_BYTES ? Range.INFINITY : largest;
    return new Range(
        first == 0 ? below : between(sizes.get(first - 1), smallest) + 1,
        last == sizes.size() - 1 ? above : between(largest, sizes.get(last + 1)));
  }

  /**
   * Returns the last size that goes with the lower: near the geometric mean, and round if it can.
   */
  private static long between(long lower, long upper) {
    double middle = Math.sqrt((double) lower * upper);
    long round = Long.highestOneBit((long) (middle * Math.sqrt(2)));
    return lower <= round && round < upper ? round : Math.clamp((long) middle, lower, upper - 1);
  }
}
