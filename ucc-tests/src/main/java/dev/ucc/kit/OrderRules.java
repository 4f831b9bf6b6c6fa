package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.kit.cases.Case;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Checks when collectives complete, on every algorithm. */
final class OrderRules {
  private static final Duration GLANCE = Duration.ofMillis(5);
  private static final int POSTED = 12;

  private OrderRules() {}

  /** Holds each rank back in turn, and sees that nobody who depends on it gets through. */
  static void barriersWait(Subject subject) {
    for (ForcedAlgorithm forcing : subject.forcings()) {
      List<BufferUse> forms =
          forcing.forms().stream()
              .filter(
                  form ->
                      form.flow == BufferUse.Flow.NONE
                          && forcing.accepts(
                              Case.plain(form, DataType.INT8, null, 0, forcing.size())))
              .toList();
      if (forcing.size() > 1 && !forms.isEmpty()) {
        ThreadBarrier meeting = new ThreadBarrier(forcing.size());
        forcing.job().runLocal(forcing.size(), team -> holdBack(team, forcing, forms, meeting));
      }
    }
  }

  private static void holdBack(
      Team team, ForcedAlgorithm forcing, List<BufferUse> forms, ThreadBarrier meeting) {
    for (BufferUse form : forms) {
      for (int late = 0; late < team.size(); late++) {
        int root = form == BufferUse.FAN_OUT ? late : (late + 1) % team.size();
        Collective call =
            switch (form) {
              case FAN_IN -> Collective.fanIn(root);
              case FAN_OUT -> Collective.fanOut(root);
              default -> Collective.barrier();
            };
        team.run(call); // Opening links takes long enough to hide a call that does not wait.
        if (team.rank() == late) {
          meeting.meet();
          team.run(call);
          continue;
        }
        Request request = team.post(call);
        if (form != BufferUse.FAN_IN || team.rank() == root) {
          assertFalse(
              request.await(GLANCE),
              "%s: %s completed on rank %d before rank %d had called it"
                  .formatted(forcing.describe(form), call, team.rank(), late));
        }
        meeting.meet();
        request.await();
      }
    }
  }

  /** Posts calls of many sizes on two teams, which the ranks take in opposite orders. */
  static void postedCallsKeepOrder(Subject subject) {
    for (ForcedAlgorithm forcing : subject.forcings()) {
      if (forcing.size() > 1
          && forcing.size() <= 5
          && forcing.forms().contains(BufferUse.ALLREDUCE)) {
        forcing.job().runLocal(forcing.size(), team -> postOnTwoTeams(subject, team));
      }
    }
  }

  private static void postOnTwoTeams(Subject subject, Team world) {
    List<Team> teams = List.of(world, world.duplicate());
    List<SampleSum> probes = new ArrayList<>();
    List<Request> requests = new ArrayList<>();
    try {
      teams.forEach(team -> SampleSum.sum(subject, team, 1));
      for (int turn = 0; turn < 2; turn++) {
        int which = (turn + world.rank()) % 2;
        for (int i = 0; i < POSTED; i++) {
          int count = i % 4 == which ? 150_000 : 1 + i;
          probes.add(new SampleSum(subject, teams.get(which), count, which * POSTED + i));
          requests.add(probes.getLast().post());
        }
        requests.getLast().await(GLANCE); // This drives a call that others have yet to post.
      }
      teams.forEach(Team::barrier);
      for (int i = 0; i < requests.size(); i++) {
        assertTrue(requests.get(i).test(), "a call was incomplete after a later barrier");
        probes.get(i).assertSummed();
      }
    } finally {
      teams.forEach(Team::close);
      probes.forEach(SampleSum::close);
    }
  }
}
