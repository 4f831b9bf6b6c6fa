// Compares 640 MiB with 64 MiB: the time, and the resident memory beyond the buffers. It needs
// Linux
// and 1.5 GiB a rank.
//
//   bin/uccrun -n 2 bench/LargeMessages.java

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;

static final long SMALL_BYTES = 64L << 20;
static final long LARGE_BYTES = 640L << 20;
static final int CALLS = 5;

void main() throws IOException {
  try (Context context = Ucc.init();
      Arena arena = Arena.ofShared()) {
    Team world = context.world();
    // Filling makes every page resident.
    Buffer src = Buffer.of(arena.allocate(LARGE_BYTES, 4096).fill((byte) 0x3c), DataType.FLOAT32);
    Buffer dst = Buffer.of(arena.allocate(LARGE_BYTES, 4096).fill((byte) 0x3c), DataType.FLOAT32);
    double before = peakMebibytes(world);

    // The peak never falls, so all the small calls come first.
    Map<String, Collective> small = collectives(world.size(), src, dst, SMALL_BYTES);
    for (double warmed = 0; warmed < 3; ) {
      warmed += Timing.seconds(world, () -> small.values().forEach(world::run));
    }
    Map<String, Double> smallSeconds = new HashMap<>();
    small.forEach((name, collective) -> smallSeconds.put(name, median(world, collective)));
    double afterSmall = peakMebibytes(world);

    collectives(world.size(), src, dst, LARGE_BYTES)
        .forEach(
            (name, collective) -> {
              double seconds = median(world, collective);
              Timing.print(
                  world,
                  "%-15s 64 MiB in %6.1f ms, 640 MiB in %6.1f ms: %4.1f times as long",
                  name,
                  smallSeconds.get(name) * 1e3,
                  seconds * 1e3,
                  seconds / smallSeconds.get(name));
            });
    Timing.print(
        world,
        "a rank's peak resident memory rises by %.1f MiB for 64 MiB, with the JIT compiler's, and by %.1f MiB more for 640 MiB",
        afterSmall - before,
        peakMebibytes(world) - afterSmall);
  }
}

Map<String, Collective> collectives(int ranks, Buffer src, Buffer dst, long bytes) {
  long block = bytes / Float.BYTES / ranks;
  Buffer from = src.slice(0, block * ranks);
  Buffer to = dst.slice(0, block * ranks);
  Map<String, Collective> all = new LinkedHashMap<>();
  all.put("allreduce", Collective.allreduce(from, to, ReduceOp.SUM));
  all.put("broadcast", Collective.broadcast(to, 0));
  all.put("allgather", Collective.allgather(src.slice(0, block), to));
  all.put("alltoall", Collective.alltoall(from, to));
  all.put("reduce_scatter", Collective.reduceScatter(from, dst.slice(0, block), ReduceOp.SUM));
  return all;
}

double median(Team world, Collective collective) {
  return DoubleStream.generate(() -> Timing.seconds(world, () -> world.run(collective)))
      .limit(CALLS)
      .sorted()
      .toArray()[CALLS / 2];
}

/** Returns the most that any rank has had resident. */
double peakMebibytes(Team world) throws IOException {
  try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
    String peak = lines.filter(line -> line.startsWith("VmHWM:")).findFirst().orElseThrow();
    return world.allreduce(Long.parseLong(peak.replaceAll("[^0-9]", "")), ReduceOp.MAX) / 1024.0;
  }
}
