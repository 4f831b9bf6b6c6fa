package dev.ucc.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Pending;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MessageAllocationTest extends Processes {
  /** Prints each kind of send and receive that never gets through a batch within its allowance. */
  public static final class Warm {
    /** Room for a status. */
    private static final int BLOCKING_PAIR_BYTES = 64;

    /** Room for two requests and a status. */
    private static final int POSTED_PAIR_BYTES = 400;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(15);
    private static final int BATCHES_BETWEEN_RECORDINGS = 300;
    private static final int PAIRS = 100;

    /** Keeps the compiler from removing a status that a program would use. */
    static volatile Status lastStatus;

    public static void main(String[] args) throws IOException {
      try (Context context = Ucc.init();
          Arena arena = Arena.ofShared()) {
        Team world = context.world();
        // The larger message waits for its receive.
        for (int count : new int[] {16, 20_000}) {
          Buffer out = Buffer.of(arena.allocate(4L * count), DataType.FLOAT32);
          Buffer in = Buffer.of(new float[count]);
          long blocking = leastAllocated(world, () -> block(world, out, in), BLOCKING_PAIR_BYTES);
          long posted = leastAllocated(world, () -> post(world, out, in), POSTED_PAIR_BYTES);
          if (blocking > BLOCKING_PAIR_BYTES || posted > POSTED_PAIR_BYTES) {
            System.out.printf(
                "%d floats: %d bytes for a blocking pair, %d for a posted one%n",
                count, blocking, posted);
            return;
          }
        }
      }
    }

    private static void block(Team world, Buffer out, Buffer in) {
      if (world.rank() == 0) {
        world.send(out, 1, 0);
        lastStatus = world.receive(in, 1, 0);
      } else {
        lastStatus = world.receive(in, 0, 0);
        world.send(out, 0, 0);
      }
    }

    private static void post(Team world, Buffer out, Buffer in) {
      Pending<Status> receive = world.postReceive(in, 1 - world.rank(), 0);
      if (world.rank() == 1) {
        receive.await();
      }
      Request send = world.postSend(out, 1 - world.rank(), 0);
      send.await();
      lastStatus = receive.get();
    }

    /** The JDK's code allocates until it is compiled, so this waits for that as long as it may. */
    private static long leastAllocated(Team world, Runnable pair, long allowed) throws IOException {
      Runnable pairs =
          () -> {
            for (int i = 0; i < PAIRS; i++) {
              pair.run();
            }
          };
      long start = System.nanoTime();
      long least = Long.MAX_VALUE;
      long waited = 0;
      for (int batch = 1; least > allowed && waited < PATIENCE_NANOS; batch++) {
        long bytes =
            batch % BATCHES_BETWEEN_RECORDINGS == 0
                ? Allocations.bytesBesidesErrno(pairs)
                : Allocations.bytes(pairs);
        least = Math.min(least, world.allreduce(Math.ceilDiv(bytes, PAIRS), ReduceOp.MAX));
        waited = world.allreduce(System.nanoTime() - start, ReduceOp.MAX);
      }
      return least;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aWarmSendAndReceiveAllocateOnlyTheirRequestsAndStatus(String transport) throws Exception {
    assertEquals(
        List.of(),
        run(uccrun(
                2, "-x", "UCC_TLS=" + transport, "-J" + Allocations.JVM_FLAG, Warm.class.getName()))
            .cleanOut());
  }
}
