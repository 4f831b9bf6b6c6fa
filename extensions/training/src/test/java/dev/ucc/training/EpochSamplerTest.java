package dev.ucc.training;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EpochSamplerTest {
  private static int[] epoch(EpochSampler sampler, int epoch, int ranks) {
    IntStream.Builder all = IntStream.builder();
    for (int batch = 0; batch < sampler.batchesPerEpoch(); batch++) {
      for (int rank = -1; rank < ranks; rank++) {
        long number = (long) epoch * sampler.batchesPerEpoch() + batch;
        IntStream.of(Regression.indices(sampler.share(number, rank, ranks))).forEach(all);
      }
    }
    return all.build().toArray();
  }

  @Test
  void anyNumberOfRanksCoversAnEpochOnceInOneOrder() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int samples = random.nextInt(1, 100);
      EpochSampler sampler = EpochSampler.shuffled(samples, random.nextInt(1, 120), round);
      int[] order = epoch(sampler, 2, 1);
      var _ = epoch(sampler, 5, 1);

      assertArrayEquals(order, epoch(sampler, 2, random.nextInt(2, 9)));
      assertArrayEquals(
          IntStream.range(0, samples).toArray(), IntStream.of(order).sorted().toArray());
    }
  }

  @Test
  void epochsAndSeedsHaveOrdersOfTheirOwn() {
    Set<String> orders = new HashSet<>();
    for (int i = 0; i < 100; i++) {
      orders.add(Arrays.toString(epoch(EpochSampler.shuffled(30, 4, i / 10), i % 10, 1)));
    }
    assertEquals(100, orders.size());
  }

  @Test
  void itCanKeepTheOrderAndDropAShortBatch() {
    assertArrayEquals(
        new int[] {0, 1, 2, 3}, epoch(EpochSampler.inOrder(5, 2).droppingLast(), 3, 3));
    assertThrows(IllegalArgumentException.class, () -> EpochSampler.inOrder(5, 6).droppingLast());
    assertThrows(IllegalArgumentException.class, () -> EpochSampler.inOrder(0, 6));
  }
}
