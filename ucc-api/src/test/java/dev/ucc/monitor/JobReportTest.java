package dev.ucc.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JobReportTest {
  private static final long TEAM = 1;
  private static final long SECOND = 1_000_000_000;

  private static RankState rank(int rank, long started, Wait... waits) {
    var thread =
        new ThreadStack(
            "main", waits.length > 0, List.of("App.main(App.java:" + (7 + waits.length) + ")"));
    return new RankState(
        rank,
        "rank " + rank,
        "",
        "node",
        1,
        RankState.Totals.NONE,
        Map.of(),
        Map.of(TEAM, started),
        List.of(waits),
        List.of(thread));
  }

  private static Wait on(int peer) {
    return new Wait("receive from rank " + peer, "", TEAM, 0, peer, true, SECOND);
  }

  private static List<Integer> cycle(RankState... ranks) {
    return new WaitGraph(List.of(ranks)).cycle();
  }

  private static List<String> brief(IntFunction<RankState> thousand) {
    return new JobReport(IntStream.range(0, 1000).mapToObj(thousand).toList())
        .describe(JobReport.Limits.BRIEF)
        .lines()
        .toList();
  }

  @Test
  void equalStacksShareAnEntryAndTheAbsentComeFirst() {
    Wait barrier = new Wait("barrier #2 on world", "", TEAM, 2, Wait.NOBODY, true, SECOND);
    assertEquals(
        List.of(
            "  rank 500: in no call",
            "      at App.main(App.java:7)",
            "  ranks 0-499, 501-999: in barrier #2 on world, waiting for rank 500",
            "      at App.main(App.java:8)"),
        brief(rank -> rank == 500 ? rank(rank, 1) : rank(rank, 2, barrier)));
  }

  @Test
  void aRingOfAThousandFitsAScreen() {
    List<String> lines = brief(rank -> rank(rank, 0, on((rank + 1) % 1000)));
    assertEquals(6, lines.size(), lines::toString);
    assertTrue(
        lines.getFirst().matches("  Deadlock: rank 0 waits for rank 1, .* ring of ranks 0-999."),
        lines::toString);
  }

  @Test
  void aThousandDifferentStacksFitAScreen() {
    List<String> lines =
        brief(
            rank ->
                rank(rank, 0)
                    .withThreads(
                        List.of(
                            new ThreadStack("main", false, Collections.nCopies(48, "f" + rank)))));
    assertTrue(
        lines.size() < 60 && lines.getLast().startsWith("  ranks 6-999: in other places"),
        lines::toString);
  }

  @Test
  void theCycleLeavesOutThoseWhoOnlyWaitForIt() {
    assertEquals(List.of(1, 2), cycle(rank(0, 0, on(1)), rank(1, 0, on(2)), rank(2, 0, on(1))));
  }

  @Test
  void aWaitThatARunningRankCanEndIsNoDeadlock() {
    assertEquals(List.of(), cycle(rank(0, 0, on(1)), rank(1, 0, on(2)), rank(2, 0)));
    assertEquals(List.of(), cycle(rank(0, 0, on(1)), rank(1, 0, on(0), on(2)), rank(2, 0)));
    assertEquals(List.of(), cycle(rank(0, 0, on(1)), rank(1, 0, on(Wait.ANYBODY)), rank(2, 0)));
    assertEquals(
        List.of(0, 1), cycle(rank(0, 0, on(1)), rank(1, 0, on(Wait.ANYBODY)), rank(2, 0, on(0))));
  }

  @Test
  void aPostedOrAFreshWaitIsNoDeadlock() {
    assertEquals(
        List.of(),
        cycle(rank(0, 0, on(1)), rank(1, 0, new Wait("", "", TEAM, 0, 0, false, SECOND))));
    assertEquals(
        List.of(), cycle(rank(0, 0, on(1)), rank(1, 0, new Wait("", "", TEAM, 0, 0, true, 5))));
  }

  @Test
  void namesCannotSteerATerminal() {
    Wait wait = new Wait("barrier on \033[2J\nx", "", TEAM, 0, Wait.NOBODY, true, 0);
    assertEquals(
        "  rank 0: in barrier on ?[2J?x",
        new JobReport(List.of(rank(0, 0, wait)))
            .describe(JobReport.Limits.BRIEF)
            .lines()
            .findFirst()
            .orElseThrow());
  }
}
