package dev.ucc.tests.gpu;

import static dev.ucc.tests.gpu.GpuJobs.assertReduces;
import static dev.ucc.tests.gpu.GpuJobs.assertWays;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.PeerFailedException;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Fails calls whose kernels are on the device, with ranks as processes. The last rank is at fault.
 * Each case has a new team, which shows that NCCL still works after the abort before it.
 */
final class GpuFaults {
  private final Team world;
  private final Gpu gpu;
  private final Consumer<String> out;
  private final Buffer buffer;
  private final int last;

  private GpuFaults(Team world, Gpu gpu, Consumer<String> out) {
    this.world = world;
    this.gpu = gpu;
    this.out = out;
    buffer = gpu.buffer(DataType.INT32, 1 << 20);
    last = world.size() - 1;
  }

  /** Every rank calls this. The last one's process ends in it. */
  static void run(Team world, Consumer<String> out) {
    try (Gpu gpu = Gpu.apart(world.context().localRank())) {
      GpuFaults faults = new GpuFaults(world, gpu, out);
      faults.mismatch();
      faults.timeout();
      faults.abort();
      faults.death();
    }
  }

  private void mismatch() {
    try (Team team = workingTeam()) {
      Buffer own = team.rank() == last ? buffer.slice(0, 10) : buffer;
      expect(
          "mismatch", CollectiveMismatchException.class, () -> team.allreduce(own, ReduceOp.SUM));
    }
  }

  private void timeout() {
    try (Team team = workingTeam()) {
      if (team.rank() != last) {
        team.setTimeout(Duration.ofMillis(500));
        expect("timeout", CollectiveTimeoutException.class, enqueued(team)::await);
      }
      world.barrier();
    }
  }

  private void abort() {
    try (Team team = workingTeam()) {
      Request stuck = team.rank() == last ? null : enqueued(team);
      meet();
      if (stuck == null) {
        team.abort("on purpose");
      } else {
        assertTrue(
            expect("abort", UccException.class, stuck::await).getMessage().contains("on purpose"));
      }
    }
  }

  private void death() {
    try (Team team = workingTeam()) {
      if (team.rank() == last) {
        meet();
        Runtime.getRuntime().halt(0);
      }
      Request stuck = enqueued(team);
      meet();
      assertEquals(last, expect("death", PeerFailedException.class, stuck::await).failedRank());
    }
  }

  /** Returns on the last rank once all others have come here. */
  private void meet() {
    Buffer none = Buffer.of(new int[0]);
    if (world.rank() != last) {
      world.send(none, last, 0);
    }
    for (int rank = 0; world.rank() == last && rank < last; rank++) {
      world.receive(none, rank, 0);
    }
  }

  private Team workingTeam() {
    Team team = world.duplicate();
    assertReduces(team, gpu, ReduceOp.SUM);
    assertWays(team, "allreduce", "nccl");
    world.barrier();
    return team;
  }

  private Request enqueued(Team team) {
    Request request = team.post(Collective.allreduce(buffer, ReduceOp.SUM));
    request.makeWait(DeviceStream.of(MemoryType.CUDA, Gpu.handle(gpu.stream())));
    return request;
  }

  private <T extends UccException> T expect(String name, Class<T> type, Runnable call) {
    long startNanos = System.nanoTime();
    T thrown = assertThrows(type, call::run);
    long millis = (System.nanoTime() - startNanos) / 1_000_000;
    out.accept(
        "%-9s after %4d ms: %s"
            .formatted(name, millis, thrown.getMessage().lines().findFirst().orElseThrow()));
    return thrown;
  }
}
