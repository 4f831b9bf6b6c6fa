package dev.ucc.tests.api;

import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** {@link Buffer#reduceFrom}. */
class LocalReductionTest {
  private static final int COUNT = 20_011;

  private static Buffer noise(DataType type, int seed) {
    byte[] bytes = new byte[COUNT * type.byteSize()];
    new Random(seed).nextBytes(bytes);
    return Buffer.of(bytes).as(type);
  }

  @Test
  void itGivesTheBitsOfAReductionOfTwoRanks() {
    on("shm")
        .runLocal(
            2,
            team -> {
              for (DataType type : DataType.builtIn()) {
                for (ReduceOp op : ReduceOp.builtIn()) {
                  if (op.supports(type)) {
                    Buffer shared = noise(type, team.rank());
                    team.allreduce(shared, op);
                    Buffer local = noise(type, 1);
                    local.reduceFrom(noise(type, 0), op);
                    assertEquals(
                        -1, shared.segment().mismatch(local.segment()), op + " of " + type);
                  }
                }
              }
            });
  }

  @Test
  void theSourceIsTheLeftOperand() {
    ReduceOp digits =
        ReduceOp.of(
            "digits",
            false,
            (left, right) -> {
              int[] values = contents(right);
              int[] tens = contents(left);
              Arrays.setAll(values, i -> 10 * tens[i] + values[i]);
              right.copyFrom(Buffer.of(values));
            });
    int[] values = {3, 4};
    Buffer.of(values).reduceFrom(Buffer.of(new int[] {1, 2}), digits);
    assertArrayEquals(new int[] {13, 24}, values);
    ints(0).reduceFrom(ints(0), digits);
  }

  @Test
  void badArgumentsAreRefused() {
    Buffer two = ints(2);
    Buffer readOnly = Buffer.of(IntBuffer.allocate(2).asReadOnlyBuffer());
    assertRefused(() -> two.reduceFrom(ints(3), ReduceOp.SUM), "reduceFrom", "counts");
    assertRefused(
        () -> two.reduceFrom(Buffer.of(new float[2]), ReduceOp.SUM), "reduceFrom", "types");
    assertRefused(() -> two.reduceFrom(ints(2), ReduceOp.MINLOC), "reduceFrom", "does not apply");
    assertRefused(() -> two.reduceFrom(two, ReduceOp.SUM), "reduceFrom", "overlap");
    assertRefused(() -> readOnly.reduceFrom(two, ReduceOp.SUM), "reduceFrom", "read-only");
  }
}
