package dev.ucc.tl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CostsTest {
  /** Returns in how many of 128 calls a member lends, among peers that choose as it does. */
  private static int lendings(Costs costs, double giveCopy, double takeCopy, double read) {
    int lendings = 0;
    for (int call = 0; call < 128; call++) {
      boolean lends = costs.next();
      costs.record(lends, lends ? 0.01 : giveCopy, lends, lends ? read : takeCopy);
      lendings += lends ? 1 : 0;
    }
    return lendings;
  }

  @Test
  void takesTheQuickerWayAndTriesTheOtherFourTimesAPeriod() {
    Costs near = new Costs(false);
    lendings(near, 1, 1, 3);
    assertEquals(4, lendings(near, 1, 1, 3));

    Costs far = new Costs(false);
    lendings(far, 2, 2, 3);
    assertEquals(124, lendings(far, 2, 2, 3));
  }

  @Test
  void copiesThatOverlapAreNotAddedUp() {
    Costs costs = new Costs(true);
    lendings(costs, 2, 2, 3);
    assertEquals(4, lendings(costs, 2, 2, 3));
  }

  @Test
  void followsCoresThatMoveApartAndTogether() {
    Costs costs = new Costs(false);
    lendings(costs, 1, 1, 3);
    lendings(costs, 4, 4, 3);
    assertEquals(124, lendings(costs, 4, 4, 3));
    lendings(costs, 1, 1, 3);
    assertEquals(4, lendings(costs, 1, 1, 3));
  }
}
