package dev.ucc.tests.random;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Plan;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A collective, run once or several times on the same buffers with new values.
 *
 * @param counts the length of each rank's block; all are equal unless the call is variable
 * @param variable whether to call the form that takes a count for each rank
 * @param packed whether the blocks follow each other, or else lie backwards with gaps
 * @param allocates whether the members call {@code Team.allocate} first
 */
record CollectiveStep(
    int number,
    Kind kind,
    Element element,
    Operator operator,
    int root,
    List<Integer> counts,
    boolean variable,
    boolean packed,
    boolean allocates,
    int runs)
    implements Step {

  /** Each run of a step has its own values, so steps are numbered this far apart. */
  static final int MAX_RUNS = 3;

  private static final int GAP = 3;

  /** The origin of the values that a destination holds before the call. */
  private static final int FILLER = 99;

  enum Kind {
    BARRIER,
    FAN_IN,
    FAN_OUT,
    BROADCAST,
    ALLREDUCE,
    REDUCE,
    SCAN,
    EXCLUSIVE_SCAN,
    ALLGATHER,
    GATHER,
    SCATTER,
    ALLTOALL,
    REDUCE_SCATTER;

    boolean hasBlocks() {
      return compareTo(ALLGATHER) >= 0;
    }
  }

  private enum Way {
    BLOCKING,
    PLAN_RUN,
    POSTED,
    PLAN_POST
  }

  /** Where each rank's block lies in a buffer. */
  private record Blocks(List<Integer> lengths, boolean packed) {
    int length(int rank) {
      return lengths.get(rank);
    }

    int offset(int rank) {
      List<Integer> before =
          packed ? lengths.subList(0, rank) : lengths.subList(rank + 1, lengths.size());
      return before.stream().mapToInt(length -> packed ? length : length + GAP).sum();
    }

    int extent() {
      return lengths.stream().mapToInt(length -> packed ? length : length + GAP).sum();
    }

    long[] counts() {
      return lengths.stream().mapToLong(length -> length).toArray();
    }

    long[] displacements() {
      long[] offsets = new long[lengths.size()];
      Arrays.setAll(offsets, this::offset);
      return packed ? null : offsets;
    }
  }

  @Override
  public void run(Member member) {
    Way way = Generator.pick(member.random(), List.of(Way.values()));
    Memory memory = new Memory(member.random(), way == Way.BLOCKING || way == Way.PLAN_RUN);
    if (allocates) {
      memory.allocate(member.team(), element, 2 * blocks().extent() + 1);
    }
    Call call = new Call(this, member.rank(), way, memory, member.random());
    Collective collective = call.collective();
    Plan plan =
        way == Way.PLAN_RUN || way == Way.PLAN_POST ? member.team().prepare(collective) : null;
    for (int run = 0; run < runs; run++) {
      Runnable check = call.fill(number + run);
      switch (way) {
        case BLOCKING -> member.team().run(collective);
        case PLAN_RUN -> plan.run();
        case POSTED, PLAN_POST -> {
          Request request = plan == null ? member.team().post(collective) : plan.post();
          if (run == runs - 1) {
            member.later(
                request,
                () -> {
                  check.run();
                  memory.close();
                });
            return;
          }
          member.await(request);
        }
      }
      check.run();
    }
    memory.close();
  }

  private Blocks blocks() {
    return new Blocks(counts, packed);
  }

  /**
   * Returns a rank's blocks in an all-to-all. If the root is even the counts are symmetric, so that
   * the call may be in place.
   */
  private Blocks exchanged(int rank, boolean sent) {
    int size = counts.size();
    IntUnaryOperator length =
        peer -> {
          int from = sent ? rank : peer;
          int to = sent ? peer : rank;
          return counts.get((from + (root % 2 + 1) * to) % size);
        };
    return new Blocks(IntStream.range(0, size).map(length).boxed().toList(), packed);
  }

  /** One rank's buffers, and the sequential reference for what they hold afterwards. */
  private static final class Call {
    private final CollectiveStep step;
    private final int rank;
    private final Blocks srcBlocks;
    private final Blocks dstBlocks;
    private final boolean inPlace;
    private final String choices;
    private Buffer src;
    private Buffer dst;

    Call(CollectiveStep step, int rank, Way way, Memory memory, SplittableRandom random) {
      this.step = step;
      this.rank = rank;
      Kind kind = step.kind;
      srcBlocks = kind == Kind.ALLTOALL ? step.exchanged(rank, true) : step.blocks();
      dstBlocks = kind == Kind.ALLTOALL ? step.exchanged(rank, false) : step.blocks();
      boolean hasSrc = kind != Kind.SCATTER || rank == step.root;
      boolean hasDst = (kind != Kind.GATHER && kind != Kind.REDUCE) || rank == step.root;
      inPlace =
          kind == Kind.BROADCAST
              || (hasSrc && hasDst && srcBlocks.equals(dstBlocks) && random.nextInt(3) == 0);
      int own = step.counts.get(rank);
      boolean collects = kind == Kind.ALLGATHER || kind == Kind.GATHER;
      boolean divides = kind == Kind.SCATTER || kind == Kind.REDUCE_SCATTER;
      int srcCount = divides || kind == Kind.ALLTOALL ? srcBlocks.extent() : own;
      int dstCount = collects || kind == Kind.ALLTOALL ? dstBlocks.extent() : own;
      if (inPlace && collects) {
        dst = memory.holding(step.element, new long[dstCount]);
        src = dst.slice(dstBlocks.offset(rank), own);
      } else if (inPlace) {
        boolean atStart = kind == Kind.REDUCE_SCATTER && step.packed && random.nextBoolean();
        src = memory.holding(step.element, new long[srcCount]);
        dst = src.slice(divides && !atStart ? srcBlocks.offset(rank) : 0, dstCount);
      } else {
        src = hasSrc ? memory.holding(step.element, new long[srcCount]) : null;
        dst = hasDst ? memory.holding(step.element, new long[dstCount]) : null;
      }
      choices = way + (inPlace ? " in place on " : " on ") + memory;
    }

    Collective collective() {
      ReduceOp op = step.operator.op;
      int root = step.root;
      long[] counts = dstBlocks.counts();
      long[] displacements = dstBlocks.displacements();
      return switch (step.kind) {
        case BARRIER -> Collective.barrier();
        case FAN_IN -> Collective.fanIn(root);
        case FAN_OUT -> Collective.fanOut(root);
        case BROADCAST -> Collective.broadcast(src, root);
        case ALLREDUCE -> Collective.allreduce(src, dst, op);
        case REDUCE -> Collective.reduce(src, dst, op, root);
        case SCAN -> Collective.scan(src, dst, op);
        case EXCLUSIVE_SCAN -> Collective.exclusiveScan(src, dst, op);
        case ALLGATHER ->
            step.variable
                ? Collective.allgatherv(src, dst, counts, displacements)
                : Collective.allgather(src, dst);
        case GATHER ->
            step.variable
                ? Collective.gatherv(src, dst, counts, displacements, root)
                : Collective.gather(src, dst, root);
        case SCATTER ->
            step.variable
                ? Collective.scatterv(src, dst, counts, displacements, root)
                : Collective.scatter(src, dst, root);
        case ALLTOALL ->
            step.variable
                ? Collective.alltoallv(
                    src, srcBlocks.counts(), srcBlocks.displacements(), dst, counts, displacements)
                : Collective.alltoall(src, dst);
        case REDUCE_SCATTER ->
            step.variable
                ? Collective.reduceScatterv(src, dst, counts, displacements, op)
                : Collective.reduceScatter(src, dst, op);
      };
    }

    /** Writes the values of one run, and returns the check of its result. */
    Runnable fill(int run) {
      Element element = step.element;
      if (dst != null) {
        element.write(dst, element.values(run, FILLER, (int) dst.count()));
      }
      long[] given = src == null ? null : element.values(run, rank, (int) src.count());
      if (src != null) {
        element.write(src, given);
      }
      long[] expected = dst == null ? null : result(run, element.read(dst));
      return () -> {
        if (dst != null) {
          element.assertHolds(expected, dst, "the destination, " + choices);
        }
        if (src != null && !inPlace) {
          element.assertHolds(given, src, "the source, " + choices);
        }
      };
    }

    /** Turns what the destination holds before a run into what it must hold afterwards. */
    private long[] result(int run, long[] values) {
      Element element = step.element;
      int size = step.counts.size();
      int own = srcBlocks.offset(rank);
      switch (step.kind) {
        case BARRIER, FAN_IN, FAN_OUT -> {}
        case BROADCAST -> Arrays.setAll(values, i -> element.value(run, step.root, i));
        case SCATTER -> Arrays.setAll(values, i -> element.value(run, step.root, own + i));
        case ALLREDUCE, REDUCE -> Arrays.setAll(values, reduced(run, size, 0));
        case REDUCE_SCATTER -> Arrays.setAll(values, reduced(run, size, own));
        case SCAN -> Arrays.setAll(values, reduced(run, rank + 1, 0));
        case EXCLUSIVE_SCAN ->
            Arrays.setAll(values, rank == 0 ? i -> values[i] : reduced(run, rank, 0));
        case ALLGATHER, GATHER, ALLTOALL -> {
          for (int peer = 0; peer < size; peer++) {
            int from = step.kind == Kind.ALLTOALL ? step.exchanged(peer, true).offset(rank) : 0;
            int to = dstBlocks.offset(peer);
            for (int i = 0; i < dstBlocks.length(peer); i++) {
              values[to + i] = element.value(run, peer, from + i);
            }
          }
        }
      }
      return values;
    }

    private IntToLongFunction reduced(int run, int ranks, int offset) {
      return i -> step.operator.reduce(step.element, run, ranks, offset + i);
    }
  }
}
