// Measures the CPU time that a process spends while it waits for a rank that is 5 s late.
//
//   bin/uccrun -n 2 bench/LongWait.java

import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;

static final Duration LATE = Duration.ofSeconds(5);

void main() throws InterruptedException {
  try (Context context = Ucc.init()) {
    Team world = context.world();
    if (world.size() < 2) {
      throw new IllegalArgumentException("this takes two ranks or more: uccrun -n 2");
    }
    var _ = shares(world); // The first wait also loads and compiles its code.
    double[] shares = shares(world);
    Timing.print(
        world,
        "a rank that waits %d s in a barrier uses %.1f%% of a core; one that sleeps uses %.1f%%",
        LATE.toSeconds(),
        100 * shares[0],
        100 * shares[1]);
  }
}

/** Returns the share of a core that the busiest waiter uses, and that of the late rank. */
double[] shares(Team world) throws InterruptedException {
  world.barrier();
  long cpuNanos = -cpuNanos();
  long nanos = -System.nanoTime();
  boolean late = world.rank() == 0;
  if (late) {
    Thread.sleep(LATE);
  }
  world.barrier();
  double share = (double) (cpuNanos + cpuNanos()) / (nanos + System.nanoTime());
  return new double[] {
    world.allreduce(late ? 0 : share, ReduceOp.MAX), world.allreduce(late ? share : 0, ReduceOp.MAX)
  };
}

long cpuNanos() {
  return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
}
