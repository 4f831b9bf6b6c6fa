package dev.ucc.tl.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class CostsTest {
  /** Returns in how many of 128 calls a member lends, among peers that choose as it does. */
  private static int lendings(CopyCosts costs, double giveCopy, double takeCopy, double read) {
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
    CopyCosts near = new CopyCosts(false);
    lendings(near, 1, 1, 3);
    assertEquals(4, lendings(near, 1, 1, 3));

    CopyCosts far = new CopyCosts(false);
    lendings(far, 2, 2, 3);
    assertEquals(124, lendings(far, 2, 2, 3));
  }

  @Test
  void copiesThatOverlapAreNotAddedUp() {
    CopyCosts costs = new CopyCosts(true);
    lendings(costs, 2, 2, 3);
    assertEquals(4, lendings(costs, 2, 2, 3));
  }

  @Test
  void followsCoresThatMoveApartAndTogether() {
    CopyCosts costs = new CopyCosts(false);
    lendings(costs, 1, 1, 3);
    lendings(costs, 4, 4, 3);
    assertEquals(124, lendings(costs, 4, 4, 3));
    lendings(costs, 1, 1, 3);
    assertEquals(4, lendings(costs, 1, 1, 3));
  }
}
