// Times a healthy managed step beside a plain allreduce of the same 4 MiB.
//
//   bin/uccrun -n 2 bench/ManagedStep.java

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.managed.Manager;

static final int WARM_UP_BLOCKS = 400;
static final int BLOCKS = 200;
static final int CALLS = 10;

final float[] values = new float[1 << 20];
final Buffer gradients = Buffer.of(values);

void main() {
  try (Context context = Ucc.init();
      Manager manager = Manager.builder().state(_ -> {}, _ -> {}).build()) {
    Team world = context.world();
    do {
      manager.startQuorum();
    } while (!manager.shouldCommit() || manager.participants() < world.size());

    // Short blocks of each take turns, so that a change in the machine's speed hits both alike.
    double[] plain = new double[BLOCKS];
    double[] managed = new double[BLOCKS];
    for (int block = -WARM_UP_BLOCKS; block < BLOCKS; block++) {
      plain[Math.max(0, block)] = millis(world, () -> world.allreduce(gradients, ReduceOp.AVG));
      managed[Math.max(0, block)] = millis(world, () -> step(manager, world.size()));
    }
    if (world.rank() == 0) {
      double extra = report("managed step", managed) - report("plain allreduce", plain);
      System.out.printf("%d ranks: a step costs %.3f ms more%n", world.size(), extra);
    }
  }
}

void step(Manager manager, int ranks) {
  manager.startQuorum();
  manager.allreduce(gradients).await();
  if (!manager.shouldCommit() || manager.participants() != ranks) {
    throw new IllegalStateException("the step was not healthy", manager.errored().orElse(null));
  }
}

/** Returns the slowest rank's mean time a call, having checked the average. */
double millis(Team world, Runnable call) {
  Arrays.fill(values, world.rank());
  world.barrier();
  long startNanos = System.nanoTime();
  for (int i = 0; i < CALLS; i++) {
    call.run();
  }
  long nanos = System.nanoTime() - startNanos;
  if (values[values.length - 1] != (world.size() - 1) / 2f) {
    throw new IllegalStateException("the average is wrong: " + values[values.length - 1]);
  }
  return world.allreduce(nanos, ReduceOp.MAX) / 1e6 / CALLS;
}

double report(String name, double[] millis) {
  Arrays.sort(millis);
  System.out.printf(
      "%-16s median %.3f ms, 10%% %.3f, 90%% %.3f%n",
      name, millis[BLOCKS / 2], millis[BLOCKS / 10], millis[BLOCKS * 9 / 10]);
  return millis[BLOCKS / 2];
}
