package dev.ucc.tests.launch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest extends Processes {
  private static final long MIB = 1 << 20;

  /** Returns one collective of each shape on a team of two, whose larger buffer is a given one. */
  private static List<Collective> shapes(Buffer src, Buffer dst) {
    long half = src.count() / 2;
    return List.of(
        Collective.barrier(),
        Collective.broadcast(dst, 1),
        Collective.allreduce(src, dst, ReduceOp.SUM),
        Collective.allreduce(dst, ReduceOp.MAX),
        Collective.reduce(src, dst, ReduceOp.AVG, 0),
        Collective.scan(src, dst, ReduceOp.SUM),
        Collective.reduceScatter(src, dst.slice(0, half), ReduceOp.SUM),
        Collective.allgather(src.slice(0, half), dst),
        Collective.gather(src.slice(0, half), dst, 0),
        Collective.scatter(src, dst.slice(0, half), 0),
        Collective.alltoall(src, dst),
        Collective.alltoall(dst, dst));
  }

  /** Prints its wrong words past 2 GiB, and the MiB by which large messages grew the process. */
  public static final class Large {
    private static final long WORDS = (2048 + 3) * MIB / Long.BYTES;

    public static void main(String[] args) throws IOException {
      try (Context context = Ucc.init();
          Arena arena = Arena.ofConfined()) {
        Team world = context.world();
        MemorySegment memory = arena.allocate(JAVA_LONG, WORDS);
        fill(memory, world.rank() + 1);
        runShapes(world, memory, 8 * MIB);
        long before = peakBytes();
        runShapes(world, memory, 256 * MIB);

        fill(memory, world.rank() + 1);
        world.allreduce(Buffer.of(memory, DataType.INT64), ReduceOp.SUM);
        long wrong = countWrong(memory, 3);
        if (world.rank() == 0) {
          memory.fill((byte) 0);
        }
        // As bytes, the count too is beyond an int.
        world.broadcast(Buffer.of(memory, DataType.INT8), 1);
        wrong += countWrong(memory, 3);
        System.out.println(wrong + " " + (peakBytes() - before) / MIB);
      }
    }

    private static void runShapes(Team world, MemorySegment memory, long bytes) {
      Buffer src = Buffer.of(memory.asSlice(0, bytes), DataType.INT32);
      shapes(src, Buffer.of(memory.asSlice(bytes, bytes), DataType.INT32)).forEach(world::run);
    }

    private static void fill(MemorySegment memory, long factor) {
      for (long i = 0; i < WORDS; i++) {
        memory.setAtIndex(JAVA_LONG, i, (i + 1) * factor);
      }
    }

    private static long countWrong(MemorySegment memory, long factor) {
      long wrong = 0;
      for (long i = 0; i < WORDS; i++) {
        wrong += memory.getAtIndex(JAVA_LONG, i) == (i + 1) * factor ? 0 : 1;
      }
      return wrong;
    }

    private static long peakBytes() throws IOException {
      String status = Files.readString(Path.of("/proc/self/status"));
      return 1024 * Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+) kB.*", "$1"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  @Tag("long")
  void aMessageMayPassTwoGibibytesAndScratchMemoryDoesNotGrowWithIt(String transport)
      throws Exception {
    List<String> ranks =
        run(uccrun(2, "-x", "UCC_TLS=" + transport, "-J-Xmx32m", Large.class.getName())).cleanOut();
    assertEquals(2, ranks.size());
    for (String rank : ranks) {
      String[] numbers = rank.split(" ", -1);
      assertEquals("0", numbers[0], "wrong words");
      // The compilers and the heap may take some. Scratch for even one block would take 128 MiB.
      assertTrue(Long.parseLong(numbers[1]) < 96, "it grew by " + numbers[1] + " MiB");
    }
  }

  /**
   * Prints the first prepared collective that never gets through a batch of runs without
   * allocating.
   */
  public static final class Warm {
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int BATCHES_BETWEEN_RECORDINGS = 500;
    private static final int RUNS = 100;

    public static void main(String[] args) throws IOException {
      try (Context context = Ucc.init();
          Arena arena = Arena.ofShared()) {
        Team world = context.world();
        for (int count : new int[] {16, 64 * 1024}) {
          Buffer src = Buffer.of(arena.allocate(4L * count), DataType.FLOAT32);
          for (Collective collective : shapes(src, Buffer.of(new float[count]))) {
            long bytes = leastAllocated(world, world.prepare(collective));
            if (bytes > 0) {
              System.out.println(collective + ": " + bytes + " bytes in " + RUNS + " runs");
              return;
            }
          }
        }
      }
    }

    /** The JDK's code allocates until it is compiled, so this waits for that as long as it may. */
    private static long leastAllocated(Team world, Plan plan) throws IOException {
      Runnable runs =
          () -> {
            for (int run = 0; run < RUNS; run++) {
              plan.run();
            }
          };
      long start = System.nanoTime();
      long least = Long.MAX_VALUE;
      long waited = 0;
      for (int batch = 1; least > 0 && waited < PATIENCE_NANOS; batch++) {
        long bytes =
            batch % BATCHES_BETWEEN_RECORDINGS == 0
                ? Allocations.bytesBesidesErrno(runs)
                : Allocations.bytes(runs);
        least = Math.min(least, world.allreduce(bytes, ReduceOp.MAX));
        waited = world.allreduce(System.nanoTime() - start, ReduceOp.MAX);
      }
      return least;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aPreparedBlockingCollectiveAllocatesNothingOnceWarm(String transport) throws Exception {
    assertEquals(
        List.of(),
        run(uccrun(
                2, "-x", "UCC_TLS=" + transport, "-J" + Allocations.JVM_FLAG, Warm.class.getName()))
            .cleanOut());
  }
}
