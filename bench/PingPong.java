// Times a message between ranks 0 and 1, as half of a round trip, beside a barrier.
//
//   bin/uccrun -n 2 bench/PingPong.java

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Team;
import dev.ucc.Ucc;

static final int[] SIZES = {8, 1 << 10, 1 << 16, 1 << 22};

void main() {
  try (Context context = Ucc.init();
      Arena arena = Arena.ofShared()) {
    Team world = context.world();
    if (world.size() != 2) {
      throw new IllegalArgumentException("this takes two ranks: uccrun -n 2");
    }
    DoubleSupplier[] timers = new DoubleSupplier[SIZES.length + 1];
    timers[SIZES.length] = Timing.batches(world, world::barrier);
    for (int i = 0; i < SIZES.length; i++) {
      Buffer ball = Buffer.of(arena.allocate(SIZES[i], 4096), DataType.INT8);
      timers[i] = Timing.batches(world, () -> roundTrip(world, ball));
    }
    double[] seconds = Timing.medians(world, timers);
    for (int i = 0; i < SIZES.length; i++) {
      double oneWay = seconds[i] / 2;
      Timing.print(
          world,
          "%8d bytes: %9.2f us one way, %6.2f GB/s, %7.1f times a barrier",
          SIZES[i],
          oneWay * 1e6,
          SIZES[i] / oneWay / 1e9,
          oneWay / seconds[SIZES.length]);
    }
  }
}

void roundTrip(Team world, Buffer ball) {
  if (world.rank() == 0) {
    world.send(ball, 1, 0);
    world.receive(ball, 1, 0);
  } else {
    world.receive(ball, 0, 0);
    world.send(ball, 0, 0);
  }
}
