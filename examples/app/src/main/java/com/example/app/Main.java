package com.example.app;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.util.Arrays;

/** Sums an array over all ranks, and says which transport carried it. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    try (Context context = Ucc.init()) {
      Team world = context.world();
      float[] values = new float[100_000];
      Arrays.fill(values, world.rank() + 1);
      world.allreduce(Buffer.of(values), ReduceOp.SUM);
      System.out.printf(
          "rank %d has %s by %s%n",
          world.rank(),
          values[values.length - 1],
          context.statistics().callsByAlgorithm().keySet());
    }
  }
}
