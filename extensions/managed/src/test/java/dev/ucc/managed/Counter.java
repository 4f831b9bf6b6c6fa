package dev.ucc.managed;

import dev.ucc.ReduceOp;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.nio.file.Path;

/** The manual's loop, on a model that adds up the participants of each step. */
final class Counter {
  long sum;

  Manager.Builder builder() {
    return Manager.builder()
        .state(
            out -> new DataOutputStream(out).writeLong(sum),
            in -> sum = new DataInputStream(in).readLong());
  }

  void train(Manager manager, long steps) {
    while (manager.currentStep() < steps) {
      manager.startQuorum();
      long participants = manager.team().allreduce(1L, ReduceOp.SUM);
      if (manager.shouldCommit()) {
        sum += participants;
      }
    }
  }

  /** Trains with checkpoints, and returns the sum. */
  static long run(Path folder, long everySteps, long steps) {
    Counter counter = new Counter();
    try (Manager manager = counter.builder().checkpoints(folder, everySteps).build()) {
      counter.train(manager, steps);
    }
    return counter.sum;
  }
}
