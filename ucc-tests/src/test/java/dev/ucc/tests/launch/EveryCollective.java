package dev.ucc.tests.launch;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * A rank that runs every collective on teams of every size up to the world's, and compares with the
 * {@link ExpectedCall}. It prints how many calls it checked, and the transports that served them.
 */
public final class EveryCollective {
  static final List<Integer> COUNTS = List.of(0, 1, 13, 20_011);
  private static final List<ReduceOp> OPS =
      List.of(ReduceOp.SUM, ReduceOp.PROD, ReduceOp.MIN, ReduceOp.MAX, ReduceOp.AVG);

  private EveryCollective() {}

  public static void main(String[] args) {
    try (Context context = Ucc.init()) {
      Team world = context.world();
      int checked = 0;
      for (int size = 1; size <= world.size(); size++) {
        // In reverse, so that ranks in the team are not those in the world.
        int[] members = IntStream.range(0, size).map(i -> world.size() - 1 - i).toArray();
        if (world.rank() >= world.size() - size) {
          try (Team team = world.subteam(members)) {
            checked += checkAll(team);
          }
        }
        world.barrier();
      }
      var transports = new TreeSet<String>();
      context
          .statistics()
          .callsByAlgorithm()
          .keySet()
          .forEach(key -> transports.add(key.split("/", -1)[1]));
      transports.remove("self");
      System.out.println(checked + " " + transports);
    }
  }

  private static int checkAll(Team team) {
    int checked = 0;
    for (int count : COUNTS) {
      for (CollectiveKind kind : CollectiveKind.all()) {
        check(team, kind, count, team.size() + count + checked++);
      }
    }
    return checked;
  }

  /** Checks one call on int64. The turn picks its operator, root, memory and way of calling. */
  public static void check(Team team, CollectiveKind kind, int count, int turn) {
    ReduceOp op = OPS.get(turn % OPS.size());
    check(team, new ExpectedCall(kind, team.size(), count, op, turn % team.size()), turn);
  }

  private static void check(Team team, ExpectedCall call, int turn) {
    int rank = team.rank();
    long[] input = call.source(rank);
    long[] expected = call.destination(rank);
    long[] blank = new long[expected.length];
    Arrays.fill(blank, ExpectedCall.UNTOUCHED);
    Arena arena = Arena.ofAuto(); // Closing a shared one would stop every rank that is a thread.
    Buffer src = copy(input, turn + rank, arena);
    Buffer dst = copy(blank, turn / 3 + rank, arena);
    if (call.kind().equals(CollectiveKind.BROADCAST) && rank == call.root()) {
      dst = src;
    }
    Collective collective = collective(call, rank, src, dst);
    switch ((turn / 2 + rank) % 3) {
      case 0 -> team.run(collective);
      case 1 -> team.post(collective).await();
      default -> team.prepare(collective).run();
    }
    compare(call + " on rank " + rank + ": the destination", expected, dst);
    compare(call + " on rank " + rank + ": the source", input, src);
  }

  private static Collective collective(ExpectedCall call, int rank, Buffer src, Buffer dst) {
    int root = call.root();
    ReduceOp op = call.op();
    long[] counts = call.counts(0);
    return switch (call.kind().name()) {
      case "barrier" -> Collective.barrier();
      case "fan_in" -> Collective.fanIn(root);
      case "fan_out" -> Collective.fanOut(root);
      case "broadcast" -> Collective.broadcast(dst, root);
      case "allreduce" -> Collective.allreduce(src, dst, op);
      case "reduce" -> Collective.reduce(src, rank == root ? dst : null, op, root);
      case "scan" -> Collective.scan(src, dst, op);
      case "exclusive_scan" -> Collective.exclusiveScan(src, dst, op);
      case "reduce_scatter" -> Collective.reduceScatter(src, dst, op);
      case "reduce_scatterv" -> Collective.reduceScatterv(src, dst, counts, op);
      case "allgather" -> Collective.allgather(src, dst);
      case "allgatherv" -> Collective.allgatherv(src, dst, counts);
      case "gather" -> Collective.gather(src, rank == root ? dst : null, root);
      case "gatherv" -> Collective.gatherv(src, rank == root ? dst : null, counts, root);
      case "scatter" -> Collective.scatter(rank == root ? src : null, dst, root);
      case "scatterv" -> Collective.scatterv(rank == root ? src : null, dst, counts, root);
      case "alltoall" -> Collective.alltoall(src, dst);
      case "alltoallv" -> Collective.alltoallv(src, call.counts(rank), dst, call.countsTo(rank));
      default -> throw new AssertionError(call);
    };
  }

  private static Buffer copy(long[] values, int turn, Arena arena) {
    Buffer buffer =
        switch (turn % 3) {
          case 0 -> Buffer.of(new long[values.length]);
          case 1 -> Buffer.of(arena.allocate(JAVA_LONG, values.length), DataType.INT64);
          default ->
              Buffer.of(
                  ByteBuffer.allocate(values.length * Long.BYTES)
                      .order(ByteOrder.nativeOrder())
                      .asLongBuffer());
        };
    buffer.copyFrom(Buffer.of(values));
    return buffer;
  }

  private static void compare(String what, long[] expected, Buffer buffer) {
    long[] actual = new long[expected.length];
    Buffer.of(actual).copyFrom(buffer);
    int at = Arrays.mismatch(expected, actual);
    if (at >= 0) {
      throw new AssertionError(what + " has " + actual[at] + " at " + at + ", not " + expected[at]);
    }
  }
}
