// Times one allreduce of a list of 200 small tensors beside 200 calls.
//
//   bin/uccrun -n 2 -x UCC_TLS=tcp bench/FusedTensors.java

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;

static final int TENSORS = 200;

void main() {
  try (Context context = Ucc.init()) {
    for (int floats : new int[] {16, 256}) {
      measure(context.world(), floats);
    }
  }
}

void measure(Team world, int floats) {
  List<float[]> arrays = Stream.generate(() -> new float[floats]).limit(TENSORS).toList();
  List<Buffer> tensors = arrays.stream().map(Buffer::of).toList();
  Runnable separate = () -> tensors.forEach(tensor -> world.allreduce(tensor, ReduceOp.AVG));
  Runnable fused = () -> world.allreduce(tensors, ReduceOp.AVG);
  double[] seconds =
      Timing.medians(world, Timing.batches(world, separate), Timing.batches(world, fused));

  arrays.forEach(array -> Arrays.fill(array, world.rank()));
  fused.run();
  if (arrays.stream().anyMatch(array -> array[floats - 1] != (world.size() - 1) / 2f)) {
    throw new IllegalStateException("an average is wrong");
  }
  Timing.print(
      world,
      "%d tensors of %d bytes: %.0f us one by one, %.0f us fused: %.1f times as fast",
      TENSORS,
      floats * Float.BYTES,
      seconds[0] * 1e6,
      seconds[1] * 1e6,
      seconds[0] / seconds[1]);
}
