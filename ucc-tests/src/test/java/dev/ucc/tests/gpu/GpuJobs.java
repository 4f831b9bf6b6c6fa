package dev.ucc.tests.gpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Starts ranks as threads, each with a device of its own as far as there are enough. */
final class GpuJobs {
  static final String NO_LIBRARY = "/no/such/libnccl.so.2";

  private GpuJobs() {}

  static Ucc.Builder job() {
    return configure(Ucc.builder().set("UCC_TIMEOUT", "1m"));
  }

  static Ucc.Builder withoutNccl() {
    return job().set("UCC_TL_NCCL_LIBRARY", NO_LIBRARY);
  }

  static Ucc.Builder configure(Ucc.Builder job) {
    return Gpus.areReal() ? job : job.set("UCC_TL_NCCL_LIBRARY", DoublesBuild.nccl().toString());
  }

  /** Returns the largest team, up to a size, that NCCL can serve. */
  static int upTo(int ranks) {
    return Math.min(ranks, Gpu.count());
  }

  static void assumeDevices(int count) {
    assumeTrue(Gpu.count() >= count, "it needs " + count + " devices");
  }

  /** Each rank chooses its device after its team exists, and leaves no context current. */
  static void run(Ucc.Builder job, int ranks, BiConsumer<Team, Gpu> body) {
    Phaser ended = new Phaser(ranks);
    job.runLocal(
        ranks,
        team -> {
          try (Gpu gpu = Gpu.apart(team.rank())) {
            try {
              body.accept(team, gpu);
            } catch (RuntimeException | Error e) {
              ended.forceTermination();
              team.context().close(); // Else the frees would wait for its kernels.
              throw e;
            }
            ended.arriveAndAwaitAdvance();
          }
        });
  }

  /** Returns 1, 2, 3 and so on, times a factor. */
  static int[] ramp(int count, int factor) {
    return IntStream.rangeClosed(1, count).map(i -> i * factor).toArray();
  }

  /** Returns what a rank gives. Each sets a bit of its own, so sum, or and xor are all alike. */
  static int[] part(Team team, int count) {
    return IntStream.range(0, count).map(i -> (1 << team.rank()) << i % 23).toArray();
  }

  /** Returns the reduction of all ranks' {@link #part}. */
  static int[] whole(Team team, int count) {
    return IntStream.range(0, count).map(i -> ((1 << team.size()) - 1) << i % 23).toArray();
  }

  static void assertReduces(Team team, Gpu gpu, ReduceOp op) {
    Buffer buffer = gpu.of(part(team, 100));
    team.allreduce(buffer, op);
    assertArrayEquals(whole(team, 100), gpu.ints(buffer));
  }

  /** Asserts how a kind of collective has run so far: by "nccl" or "staged", or both. */
  static void assertWays(Team team, String kind, String... ways) {
    Map<String, Long> calls = team.context().statistics().callsByAlgorithm();
    Set<String> taken = new TreeSet<>();
    for (String key : calls.keySet()) {
      if (key.startsWith(kind + "/")) {
        taken.add(key.split("[/-]", -1)[1]);
      }
    }
    assertEquals(Set.of(ways), taken, calls.toString());
  }
}
