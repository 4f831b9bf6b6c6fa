package dev.ucc.tests.cluster;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Ucc;

/** Opens three contexts in a row, and in each adds up its argument over all ranks. */
final class Sum {
  private Sum() {}

  static void main(String[] arguments) {
    long total = 0;
    String place = "";
    for (int round = 0; round < 3; round++) {
      try (Context context = Ucc.init()) {
        long[] value = {Long.parseLong(arguments[0])};
        context.world().allreduce(Buffer.of(value), ReduceOp.SUM);
        total += value[0];
        place =
            "%d of %d, %d here"
                .formatted(context.world().rank(), context.world().size(), context.localSize());
      }
    }
    System.out.println("rank " + place + ": " + total / 3.0);
  }
}
