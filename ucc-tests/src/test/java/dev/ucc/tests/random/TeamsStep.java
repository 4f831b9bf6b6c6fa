package dev.ucc.tests.random;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * Makes new teams, runs a program on each and closes it. With one division the member's own thread
 * runs the program. With more, each has a thread, and the member's own goes on with the parent.
 */
record TeamsStep(int number, List<Division> divisions, List<Step> meanwhile) implements Step {
  enum Method {
    DUPLICATE,
    SPLIT,
    SPLIT_BY_HOST,
    SUBTEAM
  }

  /**
   * One new team.
   *
   * @param ranks its members' ranks in the parent
   */
  record Group(List<Integer> ranks, List<Step> steps) {}

  /**
   * New teams that have no member in common.
   *
   * @param outlivesParent whether they come from a duplicate that is closed at once
   */
  record Division(Method method, List<Group> groups, boolean outlivesParent) {}

  private record Child(Team team, List<Step> steps) {
    void run(Program program, Outstanding outstanding) {
      Member.runAll(program, team, outstanding, steps);
      team.close();
    }
  }

  @Override
  public void run(Member member) {
    List<Child> children = new ArrayList<>();
    for (Division division : divisions) {
      Team parent = division.outlivesParent ? member.team().duplicate() : member.team();
      for (Group group : division.groups) {
        if (group.ranks.contains(member.rank())) {
          children.add(new Child(create(parent, division.method, group), group.steps));
        }
      }
      if (division.outlivesParent) {
        parent.close();
      }
    }
    if (divisions.size() == 1) {
      children.forEach(child -> child.run(member.program(), member.outstanding()));
    } else {
      List<CompletableFuture<Void>> threads =
          children.stream().map(child -> start(member, child)).toList();
      member.run(meanwhile);
      threads.forEach(CompletableFuture::join);
    }
  }

  private static Team create(Team parent, Method method, Group group) {
    List<Integer> ranks = group.ranks;
    Team team =
        switch (method) {
          case DUPLICATE -> parent.duplicate();
          case SPLIT -> parent.split(ranks.getFirst(), ranks.indexOf(parent.rank()));
          case SPLIT_BY_HOST -> parent.splitByHost();
          case SUBTEAM -> parent.subteam(ranks.stream().mapToInt(rank -> rank).toArray());
        };
    assertEquals(
        ranks.stream().map(parent::worldRank).toList(),
        IntStream.range(0, team.size()).mapToObj(team::worldRank).toList(),
        "the members after " + method);
    assertEquals(ranks.indexOf(parent.rank()), team.rank(), "the rank after " + method);
    return team;
  }

  private static CompletableFuture<Void> start(Member member, Child child) {
    Program program = member.program();
    Thread parent = Thread.currentThread();
    Thread.Builder threads =
        member.random().nextBoolean() ? Thread.ofVirtual() : Thread.ofPlatform().daemon();
    return CompletableFuture.runAsync(
        () -> {
          try {
            program.at(member.place(), () -> child.run(program, new Outstanding(program)));
          } catch (AssertionError e) {
            // Ends the waits of the peers and of the parent, which would else last until a timeout.
            parent.interrupt();
            child.team.abort("a step failed");
            throw e;
          }
        },
        threads::start);
  }

  @Override
  public String toString() {
    return "TeamsStep" + divisions.stream().map(Division::method).toList();
  }
}
