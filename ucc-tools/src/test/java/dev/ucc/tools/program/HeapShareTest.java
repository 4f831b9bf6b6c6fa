package dev.ucc.tools.program;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

class HeapShareTest {
  @Property
  void sharesFitInThreeQuartersAndWasteLittle(
      @ForAll @LongRange(min = 1L << 30, max = 1L << 44) long memoryBytes,
      @ForAll @IntRange(min = 1, max = 16) int ranks) {
    long share = HeapShare.bytes(memoryBytes, ranks);
    assertEquals(0, share % (2 << 20));
    assertTrue(share * ranks <= memoryBytes * 0.75);
    assertTrue(share * ranks >= memoryBytes * 0.7);
  }
}
