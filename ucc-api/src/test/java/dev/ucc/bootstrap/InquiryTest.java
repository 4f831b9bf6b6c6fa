package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectNothing;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.bootstrap.Job.sync;
import static dev.ucc.bootstrap.Job.text;
import static dev.ucc.bootstrap.Job.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Failed;
import dev.ucc.bootstrap.Message.Findings;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Probe;
import dev.ucc.bootstrap.Message.Report;
import dev.ucc.bootstrap.Message.Stage;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Finding where a team's members stand, and agreeing on why it failed. */
class InquiryTest {
  private static final long TEAM = 7;
  private static final long SECOND_NANOS = 1_000_000_000;
  private static final List<Integer> MEMBERS = List.of(3, 0, 1);

  @AutoClose private final Job job = new Job(4);
  private List<StoreClient> ranks;

  @BeforeEach
  void join() throws Exception {
    ranks = job.joinAll();
  }

  @Test
  void askerAloneGetsTheStandingsInTheTeamsOrderOnceAllHaveAnswered() throws Exception {
    inquire(0, false);
    expectProbes(MEMBERS);
    for (int member : MEMBERS) {
      report(member, false, "at " + member);
    }
    Findings findings = next(ranks.get(0), Findings.class);
    assertEquals(TEAM, findings.team());
    assertEquals(List.of("at 3", "at 0", "at 1"), texts(findings.standings()));
    assertEquals(List.of(), findings.silent());
    for (StoreClient rank : ranks) {
      expectNothing(rank);
    }
  }

  @Test
  void silentClosedAndDepartedMembersAreToldApart() throws Exception {
    report(3, true, "closed after 5");
    ranks.get(1).send(new Report(TEAM, 3, Stage.EXITING, 0, 0, bytes("in 2")));
    sync(ranks.get(1));
    ranks.get(2).close();
    ranks.get(0).send(new Inquire(TEAM, List.of(3, 2, 1, 0), true));
    expectProbes(List.of(0, 1));
    report(0, false, "in 7");
    job.nanos.addAndGet(SECOND_NANOS);
    Findings findings = next(ranks.get(0), Findings.class);
    assertEquals(List.of("closed after 5", "", "in 2", "in 7"), texts(findings.standings()));
    assertEquals(List.of(1), findings.left());
    assertEquals(List.of(2), findings.silent(), "an earlier report is no answer");
    expectNothing(ranks.get(3));
  }

  @Test
  void askersThatInsistShareARunningInquiry() throws Exception {
    inquire(0, false);
    inquire(1, true);
    inquire(3, false);
    expectProbes(MEMBERS);
    job.nanos.addAndGet(SECOND_NANOS);
    assertEquals(List.of(0, 1, 2), next(ranks.get(0), Findings.class).silent());
    assertEquals(List.of(0, 1, 2), next(ranks.get(1), Findings.class).silent());
    expectNothing(ranks.get(3));
  }

  @Test
  void onlyAnAskerThatInsistsMayAskAgainAtOnce() throws Exception {
    completeInquiry(false);
    inquire(0, false);
    expectNothing(ranks.get(0));
    completeInquiry(true);
    job.nanos.addAndGet(SECOND_NANOS);
    completeInquiry(false);
  }

  @Test
  void everyAskerLearnsOnceThatAMemberHasClosed() throws Exception {
    report(3, true, "closed");
    for (boolean news : new boolean[] {true, false}) {
      job.nanos.addAndGet(SECOND_NANOS);
      inquire(0, false);
      expectProbes(List.of(0, 1));
      inquire(1, false);
      report(0, false, "");
      report(1, false, "");
      next(ranks.get(0), Findings.class);
      if (news) {
        assertEquals("closed", text(next(ranks.get(1), Findings.class).standings().getFirst()));
      }
      expectNothing(ranks.get(1));
    }
  }

  @Test
  void askersBeyondTheFirstBatchGetFindingsToo() throws Exception {
    try (Job large = new Job(70)) {
      List<StoreClient> all = large.joinAll();
      for (StoreClient rank : all) {
        rank.send(new Inquire(TEAM, List.of(0), true));
        sync(rank);
      }
      next(all.getFirst(), Probe.class);
      // The clock moves again only once a batch has come, or one tick could see both moves.
      for (List<StoreClient> batch : List.of(all.subList(0, 64), all.subList(64, 70))) {
        large.nanos.addAndGet(SECOND_NANOS);
        for (StoreClient rank : batch) {
          assertEquals(List.of(0), next(rank, Findings.class).silent());
        }
      }
    }
  }

  @Test
  void firstCauseWinsAndReachesMembersAlone() throws Exception {
    ranks.get(1).send(new Fail(TEAM, MEMBERS, bytes("first")));
    for (int member : MEMBERS) {
      expectFailure(member, TEAM, "first");
    }
    ranks.get(0).send(new Fail(TEAM, MEMBERS, bytes("echo")));
    expectFailure(0, TEAM, "first");
    ranks.get(3).send(new Inquire(TEAM, MEMBERS, true));
    expectFailure(3, TEAM, "first");
    expectNothing(ranks.get(1));
    ranks.get(2).send(new Fail(TEAM + 1, List.of(2), bytes("another team's")));
    expectFailure(2, TEAM + 1, "another team's");
  }

  @Test
  void teamIsForgottenOnceAllHaveClosedIt() throws Exception {
    ranks.get(0).send(new Fail(TEAM, List.of(0), bytes("old")));
    expectFailure(0, TEAM, "old");
    report(0, true, "");
    report(1, true, "");
    ranks.get(0).send(new Fail(TEAM, List.of(0), bytes("new")));
    expectFailure(0, TEAM, "old");
    report(3, true, "");
    ranks.get(0).send(new Fail(TEAM, List.of(0), bytes("new")));
    expectFailure(0, TEAM, "new");
  }

  private void inquire(int rank, boolean insist) throws Exception {
    ranks.get(rank).send(new Inquire(TEAM, MEMBERS, insist));
    sync(ranks.get(rank));
  }

  private void expectProbes(List<Integer> members) throws InterruptedException {
    for (int member : members) {
      assertEquals(new Probe(TEAM), next(ranks.get(member), Probe.class));
    }
  }

  private void completeInquiry(boolean insist) throws Exception {
    inquire(0, insist);
    expectProbes(MEMBERS);
    for (int member : MEMBERS) {
      report(member, false, "");
    }
    next(ranks.get(0), Findings.class);
  }

  private void report(int rank, boolean closed, String standing) throws Exception {
    ranks
        .get(rank)
        .send(
            new Report(
                TEAM, MEMBERS.size(), closed ? Stage.CLOSED : Stage.OPEN, 0, 0, bytes(standing)));
    sync(ranks.get(rank));
  }

  private void expectFailure(int rank, long team, String cause) throws InterruptedException {
    Failed failed = next(ranks.get(rank), Failed.class);
    assertEquals(team, failed.team());
    assertEquals(cause, text(failed.cause()));
  }

  @Test
  void aForgottenTeamLeavesNoGather() throws Exception {
    Future<List<byte[]>> abandoned = ranks.get(0).gather(TEAM, "init", 2, 0, bytes("old"));
    for (int member : MEMBERS) {
      report(member, true, "");
    }
    Future<List<byte[]>> fresh = ranks.get(1).gather(TEAM, "init", 2, 1, bytes("b"));
    sync(ranks.get(1));
    var _ = ranks.get(3).gather(TEAM, "init", 2, 0, bytes("new"));
    assertEquals(List.of("new", "b"), texts(Job.await(fresh)));
    assertFalse(abandoned.isDone());
  }

  @ParameterizedTest
  @CsvSource({
    "CLOSED, 5, 1, CLOSED, false",
    "CLOSED, 5, 2, CLOSED, true",
    "CLOSED, 6, 2, CLOSED, true",
    "EXITING, 5, 2, CLOSED, true",
    "EXITING, 6, 2, CLOSED, false",
    "CLOSED, 6, 2, FAILED, false",
    "CLOSING, 5, 2, CLOSED, false"
  })
  void membersThatEndWithDifferentCallsAreTold(
      Stage stage, long calls, long digest, Stage other, boolean told) throws Exception {
    ranks.get(0).send(new Report(TEAM, 3, other, 5, 1, bytes("first")));
    sync(ranks.get(0));
    ranks.get(1).send(new Report(TEAM, 3, stage, calls, digest, bytes("second")));
    sync(ranks.get(1));
    for (StoreClient rank : ranks.subList(0, 2)) {
      if (told) {
        assertEquals(
            List.of("first", "second"), texts(next(rank, Message.Differed.class).standings()));
      }
      expectNothing(rank);
    }
  }
}
