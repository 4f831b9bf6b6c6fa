package dev.ucc.tests.failure;

import static dev.ucc.tests.failure.Checks.assertSays;
import static dev.ucc.tests.failure.Checks.onRanks;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** One rank makes another call than the rest. */
class MismatchTest {
  private static final int ODD = 3;

  /** A call, and the words that show it in the error. */
  private record Made(String shown, Consumer<Team> call) {}

  private final Cases cases = new Cases();

  @TestFactory
  Stream<DynamicTest> mismatches() {
    Made sum = allreduce(8, ReduceOp.SUM);
    add("operator", sum, allreduce(8, ReduceOp.MAX));
    add("count", sum, allreduce(9, ReduceOp.SUM));
    add("count of zero", sum, allreduce(0, ReduceOp.SUM));
    add("count that takes another algorithm", sum, allreduce(500_000, ReduceOp.SUM));
    add(
        "type",
        sum,
        new Made("8 float32", team -> team.allreduce(Buffer.of(new float[8]), ReduceOp.SUM)));
    add("collective", sum, new Made("barrier", Team::barrier));
    add("a split", sum, new Made("split", team -> team.split(0, 0)));
    add("users' operators", allreduce(8, keepRight("one")), allreduce(8, keepRight("other")));
    add("root", broadcast(0), broadcast(1));
    add("all only send", broadcast(0), broadcast(ODD));
    add("nobody sends", broadcast(ODD), broadcast(0));
    add("order", then(sum, broadcast(0)), then(broadcast(0), sum));
    add("counts of a pair", alltoallv(2, "expecting 2"), alltoallv(3, "sending 3"));
    cases.add(
        "transports",
        () -> check(Ucc.builder().set("UCC_TL_TCP_TUNE", "broadcast:inf"), sum, broadcast(0)));
    add("others far ahead, root 1", often(broadcast(0)), broadcast(1));
    add("others far ahead, root 2", often(broadcast(0)), broadcast(2));
    for (String kind : List.of("broadcast", "allreduce")) {
      Ucc.Builder builder = Ucc.builder().set("UCC_TL_TCP_TUNE", kind + ":inf");
      cases.add(
          "others far ahead, " + kind + " over tcp",
          () -> check(builder, often(broadcast(0)), sum));
    }
    return cases.tests();
  }

  private void add(String name, Made usual, Made odd) {
    cases.addForEachLayout(name, layout -> check(layout.builder(), usual, odd));
  }

  /** Tries it on a team whose transports are not initialised, and on one where they are. */
  private static void check(Ucc.Builder builder, Made usual, Made odd) {
    onRanks(
        builder,
        4,
        world -> {
          Team used = world.duplicate();
          used.barrier();
          for (Team team : List.of(world, used)) {
            var thrown =
                assertThrows(
                    CollectiveMismatchException.class,
                    () -> {
                      (team.rank() == ODD ? odd : usual).call().accept(team);
                      team.barrier();
                    });
            assertSays(thrown, usual.shown(), odd.shown(), "rank " + ODD + " (");
            assertThrows(CollectiveMismatchException.class, team::barrier);
          }
        });
  }

  private static Made allreduce(int count, ReduceOp op) {
    return new Made(
        "allreduce of " + count + " int32 with " + op,
        team -> {
          team.allreduce(Buffer.of(new int[count]), op);
          throw new AssertionError("rank " + team.rank() + " got a result");
        });
  }

  private static ReduceOp keepRight(String name) {
    return ReduceOp.of(name, false, (_, _) -> {});
  }

  private static Made broadcast(int root) {
    return new Made(
        "broadcast of 1 int32, root " + root,
        team -> {
          int[] value = {team.rank()};
          team.broadcast(Buffer.of(value), root);
          assertEquals(root, value[0]);
        });
  }

  /** The error may show a later call of these ranks, if that is the first to be read. */
  private static Made often(Made once) {
    return new Made(
        "the ranks made different calls",
        team -> IntStream.range(0, 200).forEach(_ -> once.call().accept(team)));
  }

  private static Made then(Made first, Made second) {
    return new Made(first.shown(), first.call().andThen(second.call()));
  }

  private static Made alltoallv(int toRankZero, String shown) {
    return new Made(
        shown,
        team ->
            team.alltoallv(
                Buffer.of(new int[toRankZero + 6]),
                new long[] {toRankZero, 2, 2, 2},
                Buffer.of(new int[8]),
                new long[] {2, 2, 2, 2}));
  }
}
