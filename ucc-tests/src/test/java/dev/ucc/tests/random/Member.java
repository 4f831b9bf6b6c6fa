package dev.ucc.tests.random;

import dev.ucc.Request;
import dev.ucc.Team;
import java.util.List;
import java.util.SplittableRandom;

/** One rank of one team, while it takes one step. Only one thread uses it. */
record Member(
    Program program, Team team, Outstanding outstanding, Step step, SplittableRandom random) {

  /** Runs a team's steps, and finishes the calls that they have posted. */
  static void runAll(Program program, Team team, Outstanding outstanding, List<Step> steps) {
    run(program, team, outstanding, steps);
    outstanding.finishAll(team, program.random(0, team));
  }

  private static void run(Program program, Team team, Outstanding outstanding, List<Step> steps) {
    for (Step step : steps) {
      Member member =
          new Member(program, team, outstanding, step, program.random(step.number(), team));
      program.at(
          member.place(),
          () -> {
            step.run(member);
            outstanding.finishSome(member.random.split());
          });
    }
  }

  /** Runs steps within this one, on the same team. */
  void run(List<Step> steps) {
    run(program, team, outstanding, steps);
  }

  int rank() {
    return team.rank();
  }

  /** Leaves a call to be waited for and checked at any later time. */
  void later(Request request, Runnable check) {
    outstanding.add(team, place(), request, check);
  }

  void await(Request request) {
    Outstanding.await(request, random);
  }

  void finishOutstanding() {
    outstanding.finishAll(team, random.split());
  }

  String place() {
    return "step %d (%s), rank %d of %d (%d in the world)"
        .formatted(step.number(), step, rank(), team.size(), team.worldRank(rank()));
  }
}
