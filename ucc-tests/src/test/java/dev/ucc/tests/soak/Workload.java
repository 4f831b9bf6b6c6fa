package dev.ucc.tests.soak;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.lang.foreign.Arena;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;

/** A seeded run of calls of many kinds and sizes, which checks every element of every result. */
final class Workload {
  private static final int MAX_COUNT_BITS = 17;

  private final Team team;
  private final AtomicLong delayMillis = new AtomicLong();
  private volatile boolean stopping;
  private int step;

  Workload(Team team) {
    this.team = team;
  }

  /** Has this rank sleep before its next call. */
  void delay(long millis) {
    delayMillis.set(millis);
  }

  /** Has all ranks end soon, after the same call. */
  void stop() {
    stopping = true;
  }

  /** Runs until a rank is stopped, and returns the number of steps. */
  int run(long seed) throws InterruptedException {
    SplittableRandom random = new SplittableRandom(seed);
    long capacity = (long) team.size() << MAX_COUNT_BITS;
    Buffer[] kinds = {
      Buffer.of(new int[2 * (int) capacity]),
      Buffer.of(Arena.ofAuto().allocate(JAVA_INT, 2 * capacity), DataType.INT32),
      random.nextBoolean() ? team.allocate(DataType.INT32, 2 * capacity) : null
    };
    while (++step % 8 != 0 || team.allreduce(stopping ? 1 : 0, ReduceOp.MAX) == 0) {
      Thread.sleep(delayMillis.getAndSet(0));
      Buffer memory = kinds[(random.nextInt(3) + team.rank()) % (kinds[2] == null ? 2 : 3)];
      int count = random.nextInt(1 << random.nextInt(MAX_COUNT_BITS + 1));
      call(random, count, memory.slice(0, capacity), memory.slice(capacity, capacity));
    }
    return step;
  }

  private void call(SplittableRandom random, int count, Buffer in, Buffer out) {
    int size = team.size();
    int rank = team.rank();
    int root = random.nextInt(size);
    Buffer src = in.slice(0, count);
    Buffer dst = out.slice(0, count);
    Buffer allSrc = in.slice(0, (long) size * count);
    Buffer allDst = out.slice(0, (long) size * count);
    for (int i = 0; i < size * count; i++) {
      in.segment().setAtIndex(JAVA_INT, i, value(rank, i));
    }
    switch (random.nextInt(9)) {
      case 0 -> team.barrier();
      case 1 -> {
        team.allreduce(src, ReduceOp.SUM);
        check(src, this::sum);
      }
      case 2 -> {
        team.post(Collective.allreduce(src, dst, ReduceOp.SUM)).await();
        check(dst, this::sum);
      }
      case 3 -> {
        team.broadcast(src, root);
        check(src, i -> value(root, i));
      }
      case 4 -> {
        team.reduce(src, dst, ReduceOp.SUM, root);
        check(dst.slice(0, rank == root ? count : 0), this::sum);
      }
      case 5 -> {
        team.allgather(src, allDst);
        check(allDst, i -> value(i / count, i % count));
      }
      case 6 -> {
        team.alltoall(allSrc, allDst);
        check(allDst, i -> value(i / count, rank * count + i % count));
      }
      case 7 -> {
        team.reduceScatter(allSrc, dst, ReduceOp.SUM);
        check(dst, i -> sum(rank * count + i));
      }
      default -> {
        int from = (rank + size - 1) % size;
        team.sendReceive(src, (rank + 1) % size, step, dst, from, step);
        check(dst, i -> value(from, i));
      }
    }
  }

  private int value(int rank, int index) {
    return (rank + 1) * (step * 1_000_003 + index);
  }

  private int sum(int index) {
    return team.size() * (team.size() + 1) / 2 * value(0, index);
  }

  private void check(Buffer result, IntUnaryOperator expected) {
    for (int i = 0; i < result.count(); i++) {
      int found = result.segment().getAtIndex(JAVA_INT, i);
      if (found != expected.applyAsInt(i)) {
        throw new AssertionError(
            "wrong result in step %d: element %d of %s is %d, not %d"
                .formatted(step, i, result, found, expected.applyAsInt(i)));
      }
    }
  }
}
