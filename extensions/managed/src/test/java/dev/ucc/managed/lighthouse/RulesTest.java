package dev.ucc.managed.lighthouse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.lighthouse.QuorumRule.Candidate;
import dev.ucc.managed.lighthouse.QuorumRule.Form;
import dev.ucc.managed.lighthouse.QuorumRule.Reject;
import dev.ucc.managed.lighthouse.QuorumRule.Wait;
import dev.ucc.managed.lighthouse.SimulatedConnection.Pipe;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.managed.protocol.QuorumMessage.Hello;
import dev.ucc.managed.protocol.StateVersion;
import java.nio.ByteBuffer;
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
  private static final long TIMEOUT = 1000;
  private static final Limits LIMITS = new Limits(1, JOIN, 1000);
  private static final StateVersion HEAD = new StateVersion(7, 20);

  private static MemberId peer(int index) {
    return new MemberId("m" + index, index + 1);
  }

  private static Candidate fresh(int index, long step, boolean asking, long waited) {
    return new Candidate(
        peer(index), StateVersion.own(peer(index), step), asking, waited, false, false, false);
  }

  private static QuorumRule rule(
      StateVersion head, long reached, List<Candidate> live, List<MemberId> absent, int expected) {
    return new QuorumRule(LIMITS, head, reached, live, absent, expected, TIMEOUT, false);
  }

  @Provide
  Arbitrary<QuorumRule> situations() {
    return Arbitraries.randomValue(RulesTest::situation);
  }

  private static QuorumRule situation(Random random) {
    StateVersion head = random.nextInt(4) == 0 ? StateVersion.NONE : HEAD;
    List<Candidate> live = new ArrayList<>();
    for (int i = 0, size = random.nextInt(7); i < size; i++) {
      StateVersion own = StateVersion.own(peer(i), random.nextInt(3) * 11L);
      StateVersion state =
          List.of(head, head, own, new StateVersion(5, 9), StateVersion.NONE)
              .get(random.nextInt(5));
      boolean keeper = state.equals(head) || random.nextBoolean();
      boolean regular = keeper && random.nextBoolean();
      long waited = random.nextInt(4) == 0 ? JOIN : 0;
      live.add(
          new Candidate(
              peer(i),
              state,
              random.nextInt(4) > 0,
              waited,
              regular,
              keeper,
              random.nextInt(8) == 0));
    }
    List<MemberId> absent = random.nextBoolean() ? List.of(peer(9)) : List.of();
    Limits limits = new Limits(1 + random.nextInt(3), JOIN, 1000);
    return new QuorumRule(
        limits, head, head.step(), live, absent, random.nextInt(5), TIMEOUT, false);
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
        assertTrue(form.state().step() > 0, "it began again");
        assertTrue(
            rule.absent().isEmpty()
                || form.state().step() >= rule.reachedStep()
                || askers(rule).stream().anyMatch(c -> c.waitedNanos() >= JOIN));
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
    assertInstanceOf(Wait.class, rule(StateVersion.NONE, -1, early, List.of(), 3).verdict());
    List<Candidate> late = List.of(fresh(0, 0, true, JOIN), fresh(1, 40, true, 0));
    assertEquals(
        new Form(StateVersion.own(peer(1), 40), List.of(peer(0), peer(1)), List.of(1, -1)),
        rule(StateVersion.NONE, -1, late, List.of(), 3).verdict());
  }

  @Example
  void aCheckpointWhoseHolderDiedIsWaitedFor() {
    Candidate left =
        new Candidate(peer(0), StateVersion.own(peer(0), 0), true, 0, true, true, false);
    assertEquals(
        new Wait("a member with a checkpoint, up to the join timeout: none holds step 40"),
        rule(StateVersion.NONE, 40, List.of(left), List.of(peer(1)), 0).verdict());
  }

  @Example
  void aCheckpointAheadOfTheJobIsNotOverwritten() {
    List<Candidate> live =
        List.of(new Candidate(peer(0), HEAD, true, 0, true, true, false), fresh(1, 40, true, 0));
    Reject reject = assertInstanceOf(Reject.class, rule(HEAD, 20, live, List.of(), 0).verdict());
    assertEquals(peer(1), reject.peer());
  }

  @Property
  void aStepCommitsOnceAndOnlyWithEveryVote(
      @ForAll @IntRange(min = 1, max = 4) int size,
      @ForAll @Size(max = 20) List<@IntRange(max = 4) Integer> voters) {
    List<MemberSession> seats =
        IntStream.range(0, 5)
            .mapToObj(i -> new MemberSession(new Pipe(), hello(i, StateVersion.NONE, List.of()), 0))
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
    RecordRecovery recovery = new RecordRecovery(Journal.Certainty.NONE, JOIN, 0);
    JobRecord past = JobRecord.NONE;
    for (int reporter : reporters) {
      past = recovery.add(past, hello(reporter, HEAD, List.of(peer(0), peer(1), peer(2), peer(3))));
    }
    assertEquals(HEAD, past.head());
    String obstacle =
        recovery.obstacle(past, p -> ended.contains((int) p.incarnation() - 1), Long.MAX_VALUE);
    assertEquals(
        IntStream.range(0, 4).allMatch(i -> reporters.contains(i) || ended.contains(i)),
        obstacle.isEmpty());
  }

  @Example
  void withoutACheckpointAnAbsentHolderIsWaitedForUpToTheTimeout() {
    List<MemberId> absent = List.of(peer(1));
    assertInstanceOf(
        Wait.class, rule(HEAD, 20, List.of(fresh(0, 0, true, TIMEOUT - 1)), absent, 0).verdict());
    assertInstanceOf(
        QuorumRule.Lost.class,
        rule(HEAD, 20, List.of(fresh(0, 0, true, TIMEOUT)), absent, 0).verdict());
    assertInstanceOf(
        Form.class, rule(HEAD, 20, List.of(fresh(0, 10, true, JOIN)), absent, 0).verdict());
  }

  @Example
  void aMemberThatReachesNoOtherIsLeftOutAloneAndTriedAgainLater() {
    List<MemberSession> seats =
        IntStream.range(0, 4)
            .mapToObj(i -> new MemberSession(new Pipe(), hello(i, HEAD, List.of()), 0))
            .toList();
    UnreachablePairs cuts = new UnreachablePairs(10);
    cuts.suspect(seats.get(3), seats.get(0), 0);
    assertEquals(Set.of(), cuts.leftOut(seats, HEAD, 0));
    cuts.suspect(seats.get(3), seats.get(0), 0);
    cuts.suspect(seats.get(3), seats.get(1), 0);
    assertEquals(Set.of(seats.get(3)), cuts.leftOut(seats, HEAD, 39));
    assertEquals(Set.of(), cuts.leftOut(seats, HEAD, 40));
    cuts.suspect(seats.get(3), seats.get(0), 40);
    seats.subList(0, 3).forEach(MemberSession::drifted);
    assertEquals(Set.of(seats.get(0), seats.get(1)), cuts.leftOut(seats, HEAD, 119));
  }

  @Property
  void decodingAnyBytesGivesAMessageOrARefusal(
      @ForAll @IntRange(max = 25) int tag, @ForAll @Size(max = 80) byte[] rest) {
    byte[] frame = ByteBuffer.allocate(4 + rest.length).putInt(tag).put(rest).array();
    QuorumMessage message;
    try {
      message = QuorumCodec.decode(frame);
    } catch (IllegalArgumentException _) {
      return;
    }
    assertEquals(message.getClass(), QuorumCodec.decode(QuorumCodec.encode(message)).getClass());
  }

  @Example
  void aLineageIsBoundedAndDoesNotDenyWhatItForgot() {
    StateHistory first = StateHistory.EMPTY.with(new StateVersion(1, 1), List.of());
    StateHistory lineage = first;
    for (int id = 2; id < 2 * StateHistory.MAX_COMMITS; id++) {
      lineage = lineage.with(new StateVersion(id, id), List.of());
    }
    assertEquals(StateHistory.MAX_COMMITS, lineage.commits().size());
    assertFalse(lineage.contradicts(first.head()));
    assertTrue(first.contradicts(lineage.head()));
    assertTrue(lineage.contradicts(new StateVersion(400, 401)));
  }

  private static Hello hello(int index, StateVersion state, List<MemberId> quorum) {
    MemberSettings terms = new MemberSettings(0, 1, TIMEOUT, false, -1, index);
    return new Hello(peer(index), terms, state, state.origin(), quorum, state, -1);
  }
}
