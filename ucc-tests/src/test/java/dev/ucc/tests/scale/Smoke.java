package dev.ucc.tests.scale;

import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.Context;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.tests.launch.EveryCollective;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Runs every collective once on a large team, and checks every rank's result. With no arguments it
 * is one rank of a launched job. Given a number of ranks and a transport, it runs them as threads.
 */
public final class Smoke {
  /**
   * An alltoallv links every pair. One process holds both ends of each link, and 256 ranks would
   * need 65,280 descriptors or mappings, which is more than Linux allows by default.
   */
  private static final int MOST_IN_ALLTOALLV = 32;

  /** The ints of a message beyond the thresholds for short ones. */
  private static final int LONG_COUNT = 26_001;

  private Smoke() {}

  public static void main(String[] args) {
    if (args.length > 0) {
      int ranks = Integer.parseInt(args[0]);
      System.out.println(asThreads(Ucc.builder(), ranks, MOST_IN_ALLTOALLV, args[1]));
      return;
    }
    try (Context context = Ucc.init()) {
      String report = run(context.world(), context.world().size());
      if (context.world().rank() == 0) {
        System.out.println(report);
      }
    }
  }

  static String asThreads(Ucc.Builder job, int ranks, int inAlltoallv, String transport) {
    return job.set("UCC_TLS", transport)
        .callLocal(ranks, world -> run(world, inAlltoallv))
        .getFirst();
  }

  private static String run(Team world, int inAlltoallv) {
    int turn = 0;
    for (CollectiveKind kind : CollectiveKind.all()) {
      turn += 7;
      if (!kind.equals(CollectiveKind.ALLTOALLV) || world.size() <= inAlltoallv) {
        EveryCollective.check(world, kind, 1, turn);
      } else if (world.rank() < inAlltoallv) {
        try (Team some = world.subteam(IntStream.range(0, inAlltoallv).toArray())) {
          EveryCollective.check(some, kind, 1, turn);
        }
      }
    }
    checkLongMessages(world);
    Set<String> kinds = new TreeSet<>();
    Set<String> transports = new TreeSet<>();
    for (String key : world.context().statistics().callsByAlgorithm().keySet()) {
      kinds.add(key.split("/", -1)[0]);
      transports.add(key.split("/", -1)[1]);
    }
    world.barrier();
    return report(world.size(), kinds.size(), String.join(" and ", transports));
  }

  /** The reference would add up every rank's data on every rank, so these have closed forms. */
  private static void checkLongMessages(Team world) {
    int size = world.size();
    int root = size / 3;
    int[] own = IntStream.range(0, LONG_COUNT).map(i -> i * (world.rank() + 1)).toArray();
    int[] sum = IntStream.range(0, LONG_COUNT).map(i -> i * (size * (size + 1) / 2)).toArray();
    int[] got = new int[LONG_COUNT];
    world.reduce(Buffer.of(own), Buffer.of(got), ReduceOp.SUM, root);
    world.broadcast(Buffer.of(got), root);
    world.allreduce(Buffer.of(own), ReduceOp.SUM);
    if (!Arrays.equals(sum, got) || !Arrays.equals(sum, own)) {
      throw new AssertionError("a long message is wrong on rank " + world.rank());
    }
  }

  static String report(int ranks, int collectives, String transports) {
    return ranks + " ranks got " + collectives + " collectives right over " + transports;
  }
}
