// Shows how much of a posted 4 MiB allreduce is done while the caller sleeps or computes.
//
//   bin/uccrun -n 2 bench/Overlap.java

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;

static final int COUNT = 1 << 20;
static final Duration AWAY = Duration.ofMillis(20);

final float[] values = new float[COUNT];
final float[] sums = new float[COUNT];
final Collective allreduce = Collective.allreduce(Buffer.of(values), Buffer.of(sums), ReduceOp.SUM);

void main() {
  try (Context context = Ucc.init()) {
    Team world = context.world();
    Arrays.fill(values, 1);
    report(world, "sleep", this::sleep);
    report(world, "computing", this::compute);
  }
}

void report(Team world, String pastime, Runnable meanwhile) {
  double[] seconds =
      Timing.medians(
          world,
          Timing.batches(world, () -> world.run(allreduce)),
          () -> postAndAwait(world, meanwhile)[0],
          () -> postAndAwait(world, meanwhile)[1]);
  Timing.print(
      world,
      "blocking %5.0f us; post %5.0f us (%.2f of that), and after %d ms of %s, await %5.0f us (%.2f)",
      seconds[0] * 1e6,
      seconds[1] * 1e6,
      seconds[1] / seconds[0],
      AWAY.toMillis(),
      pastime,
      seconds[2] * 1e6,
      seconds[2] / seconds[0]);
}

/** Returns the slowest rank's seconds in post and in await, having checked the sum. */
double[] postAndAwait(Team world, Runnable meanwhile) {
  sums[COUNT - 1] = 0;
  world.barrier();
  long startNanos = System.nanoTime();
  Request request = world.post(allreduce);
  long postNanos = System.nanoTime() - startNanos;
  meanwhile.run();
  startNanos = System.nanoTime();
  request.await();
  double[] seconds = {postNanos / 1e9, (System.nanoTime() - startNanos) / 1e9};
  if (sums[COUNT - 1] != world.size()) {
    throw new IllegalStateException("the sum is wrong: " + sums[COUNT - 1]);
  }
  world.allreduce(Buffer.of(seconds), ReduceOp.MAX);
  return seconds;
}

void sleep() {
  try {
    Thread.sleep(AWAY);
  } catch (InterruptedException e) {
    throw new IllegalStateException(e);
  }
}

/** Keeps the core busy, and never enters the library. */
void compute() {
  for (long startNanos = System.nanoTime(); System.nanoTime() - startNanos < AWAY.toNanos(); ) {
    var _ = ThreadLocalRandom.current().nextGaussian();
  }
}
