package dev.ucc.managed;

import java.util.Iterator;
import java.util.stream.IntStream;

/**
 * The indices of the items that one member works on in a step. The participants' shares are
 * disjoint, cover all items, and differ in size by at most one.
 *
 * @param from the first index
 * @param to the index after the last
 */
public record Share(int from, int to) implements Iterable<Integer> {
  static Share of(int items, int rank, int size) {
    return new Share((int) ((long) items * rank / size), (int) ((long) items * (rank + 1) / size));
  }

  /** Returns the number of indices. */
  public int size() {
    return to - from;
  }

  @Override
  public Iterator<Integer> iterator() {
    return IntStream.range(from, to).iterator();
  }
}
