package dev.ucc.managed.quorum;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.quorum.Message.Hello;
import dev.ucc.managed.quorum.QuorumRule.Candidate;
import dev.ucc.managed.quorum.QuorumRule.Form;
import dev.ucc.managed.quorum.QuorumRule.Reject;
import dev.ucc.managed.quorum.QuorumRule.Wait;
import dev.ucc.managed.quorum.SimulatedConnection.Pipe;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

/** The rules of quorum, commit and recovery, as pure functions. */
class RulesTest {
  private static final long JOIN = 100;
  private static final Limits LIMITS = new Limits(1, JOIN, 1000);
  private static final Version HEAD = new Version(7, 20);

  private static Peer peer(int index) {
    return new Peer("m" + index, index + 1);
  }

  private static Candidate fresh(int index, long step, boolean asking, long waited) {
    return new Candidate(peer(index), Version.own(peer(index), step), asking, waited, false, false);
  }

  @Provide
  Arbitrary<QuorumRule> situations() {
    return Arbitraries.randomValue(RulesTest::situation);
  }

  private static QuorumRule situation(Random random) {
    Version head = random.nextInt(4) == 0 ? Version.NONE : HEAD;
    List<Candidate> live = new ArrayList<>();
    for (int i = 0, size = random.nextInt(7); i < size; i++) {
      Version own = Version.own(peer(i), random.nextInt(3) * 11L);
      Version state =
          List.of(head, head, own, new Version(5, 9), Version.NONE).get(random.nextInt(5));
      boolean keeper = state.equals(head) || random.nextBoolean();
      boolean regular = keeper && random.nextBoolean();
      long waited = random.nextInt(4) == 0 ? JOIN : 0;
      live.add(new Candidate(peer(i), state, random.nextInt(4) > 0, waited, regular, keeper));
    }
    List<Peer> absent = random.nextBoolean() ? List.of(peer(9)) : List.of();
    Limits limits = new Limits(1 + random.nextInt(3), JOIN, 1000);
    return new QuorumRule(limits, head, head.step(), live, absent, random.nextInt(5));
  }

  private static List<Candidate> askers(QuorumRule rule) {
    return rule.live().stream().filter(Candidate::asking).toList();
  }

  @Property
  void aQuorumIsAllWhoAskAndEachHoldsTheStateOrHealsFromAHolder(
      @ForAll("situations") QuorumRule rule) {
    if (rule.verdict() instanceof Form form) {
      List<Candidate> askers = askers(rule);
      assertEquals(askers.stream().map(Candidate::peer).toList(), form.members());
      assertTrue(askers.size() >= rule.limits().minReplicas());
      assertTrue(form.state().exists());
      for (int i = 0; i < askers.size(); i++) {
        int donor = form.donors().get(i);
        assertEquals(askers.get(i).state().equals(form.state()), donor < 0);
        assertEquals(form.state(), askers.get(donor < 0 ? i : donor).state());
      }
    }
  }

  @Property
  void noQuorumGivesUpAStateThatMayReturn(@ForAll("situations") QuorumRule rule) {
    if (rule.verdict() instanceof Form form && !form.state().equals(rule.head())) {
      assertTrue(form.state().isOwn());
      if (rule.head().exists()) {
        assertEquals(List.of(), rule.absent());
        assertTrue(rule.live().stream().noneMatch(c -> c.state().equals(rule.head())));
      }
    }
  }

  @Property
  void leavingOutARegularTakesAMajorityAndTheJoinTimeout(@ForAll("situations") QuorumRule rule) {
    if (rule.verdict() instanceof Form
        && rule.live().stream().anyMatch(c -> c.regular() && !c.asking())) {
      assertTrue(2 * askers(rule).size() > rule.live().size());
      assertTrue(askers(rule).stream().anyMatch(c -> c.waitedNanos() >= JOIN));
    }
  }

  @Property
  void theRegularsNeverWaitForOthers(@ForAll("situations") QuorumRule rule) {
    List<Candidate> regulars = rule.live().stream().filter(Candidate::regular).toList();
    if (regulars.size() >= rule.limits().minReplicas()
        && regulars.stream().allMatch(c -> c.asking() && c.state().equals(HEAD))) {
      assertFalse(rule.verdict() instanceof Wait);
    }
  }

  @Property
  void everyWaitHasAReason(@ForAll("situations") QuorumRule rule) {
    if (rule.verdict() instanceof Wait wait) {
      assertEquals(askers(rule).isEmpty(), wait.reason().isEmpty());
    }
  }

  @Example
  void theFirstQuorumWaitsForAllRanksAndTakesTheHighestCheckpoint() {
    List<Candidate> early = List.of(fresh(0, 0, true, 0), fresh(1, 40, true, 0));
    assertInstanceOf(
        Wait.class, new QuorumRule(LIMITS, Version.NONE, -1, early, List.of(), 3).verdict());
    List<Candidate> late = List.of(fresh(0, 0, true, JOIN), fresh(1, 40, true, 0));
    assertEquals(
        new Form(Version.own(peer(1), 40), List.of(peer(0), peer(1)), List.of(1, -1)),
        new QuorumRule(LIMITS, Version.NONE, -1, late, List.of(), 3).verdict());
  }

  @Example
  void aCheckpointWhoseHolderDiedIsWaitedFor() {
    Candidate left = new Candidate(peer(0), Version.own(peer(0), 0), true, 0, true, true);
    assertEquals(
        new Wait("m1 to ask, up to the join timeout"),
        new QuorumRule(LIMITS, Version.NONE, 40, List.of(left), List.of(peer(1)), 0).verdict());
  }

  @Example
  void aCheckpointAheadOfTheJobIsNotOverwritten() {
    List<Candidate> live =
        List.of(new Candidate(peer(0), HEAD, true, 0, true, true), fresh(1, 40, true, 0));
    Reject reject =
        assertInstanceOf(
            Reject.class, new QuorumRule(LIMITS, HEAD, 20, live, List.of(), 0).verdict());
    assertEquals(peer(1), reject.peer());
  }

  @Property
  void aStepCommitsOnceAndOnlyWithEveryVote(
      @ForAll @IntRange(min = 1, max = 4) int size,
      @ForAll @Size(max = 20) List<@IntRange(max = 4) Integer> voters) {
    List<Seat> seats =
        IntStream.range(0, 5)
            .mapToObj(i -> new Seat(new Pipe(), hello(i, Lineage.EMPTY), 0))
            .toList();
    Ballot ballot = new Ballot(7, 19, seats.subList(0, size));
    Set<Integer> seen = new HashSet<>();
    for (int voter : voters) {
      boolean last = voter < size && seen.add(voter) && seen.size() == size;
      assertEquals(last, ballot.yes(seats.get(voter)));
    }
    assertEquals(seen.size() == size ? 20 : 19, ballot.result().step());
  }

  @Property
  void recoveryEndsOnlyWhenEveryKeeperHasReportedOrEnded(
      @ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 3) Integer> reporters,
      @ForAll @Size(max = 4) Set<@IntRange(max = 3) Integer> ended) {
    Lineage past = Lineage.EMPTY.with(HEAD, List.of(peer(0), peer(1), peer(2), peer(3)));
    Recovery recovery = new Recovery(JOIN, 0);
    reporters.forEach(i -> recovery.add(hello(i, past), 0));
    String obstacle =
        recovery.obstacle(p -> ended.contains((int) p.incarnation() - 1), Recovery.GRACE_NANOS);
    assertEquals(
        IntStream.range(0, 4).allMatch(i -> reporters.contains(i) || ended.contains(i)),
        obstacle.isEmpty());
  }

  @Example
  void newProcessesAloneWaitForThoseOfAnEarlierLighthouse() {
    long joinNanos = 10 * Recovery.GRACE_NANOS;
    Recovery unsized = new Recovery(joinNanos, 0);
    unsized.add(hello(0, Lineage.EMPTY), 0);
    assertFalse(unsized.obstacle(_ -> false, Recovery.GRACE_NANOS - 1).isEmpty());
    assertEquals("", unsized.obstacle(_ -> false, Recovery.GRACE_NANOS));

    Recovery launched = new Recovery(joinNanos, 0);
    launched.add(new Hello(peer(0), 2, Version.NONE, Lineage.EMPTY, 0, -1), 0);
    assertEquals(
        "all 2 members of the job, up to the join timeout; 1 connected",
        launched.obstacle(_ -> false, joinNanos - 1));
    assertEquals("", launched.obstacle(_ -> false, joinNanos));
  }

  @Example
  void aLineageIsBoundedAndDoesNotDenyWhatItForgot() {
    Lineage first = Lineage.EMPTY.with(new Version(1, 1), List.of());
    Lineage lineage = first;
    for (int id = 2; id < 2 * Lineage.MAX_COMMITS; id++) {
      lineage = lineage.with(new Version(id, id), List.of());
    }
    assertEquals(Lineage.MAX_COMMITS, lineage.commits().size());
    assertFalse(lineage.contradicts(first));
    assertTrue(first.contradicts(lineage));
    assertTrue(lineage.contradicts(first.with(new Version(400, 401), List.of())));
  }

  private static Hello hello(int index, Lineage lineage) {
    return new Hello(peer(index), 0, lineage.head(), lineage, 0, -1);
  }
}
