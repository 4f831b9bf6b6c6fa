package dev.ucc.tests.training;

import static dev.ucc.tests.training.FaultInjector.ANY;
import static dev.ucc.tests.training.FaultInjector.KILL;
import static dev.ucc.tests.training.FaultInjector.SELF;
import static dev.ucc.tests.training.FaultInjector.STOP;

import dev.ucc.tests.training.FaultInjector.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * One fault. It is over when the survivors have committed alone, and then everyone together.
 *
 * @param rank the victim's in the team; in healing, that of the member that is replaced first
 * @param percent when it strikes, within the usual time of the point
 */
record Scenario(Fault fault, Point point, int rank, int percent) {
  enum Fault {
    /** Kills the member at the point, which at {@code SAVE} is the donor. */
    KILL,
    KILL_TWO,
    /** Kills the healing member while its donor is at the point. */
    KILL_HEALER,
    FREEZE,
    RESTART_LIGHTHOUSE,
    KILL_WITH_LIGHTHOUSE,
    KILL_ALL,
    KILL_ALL_WITH_LIGHTHOUSE,
    /** Two members lose each other's packets. Cuts come at no particular point. */
    CUT_PAIR,
    CUT_ONE_WAY,
    CUT_TO_LIGHTHOUSE,
    CUT_FROM_LIGHTHOUSE;

    boolean isCut() {
      return name().startsWith("CUT");
    }
  }

  /** Consecutive seeds go through all faults and points. Every fifth is a cut, if there can be. */
  static Scenario of(long seed, boolean cuts) {
    List<Scenario> all = new ArrayList<>();
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    int rank = random.nextInt(TrainingJob.SEATS);
    int percent = random.nextInt(120);
    if (cuts && seed % 5 == 0) {
      List<Fault> kinds = Stream.of(Fault.values()).filter(Fault::isCut).toList();
      return new Scenario(kinds.get(random.nextInt(kinds.size())), Point.ALLREDUCE, rank, percent);
    }
    for (Point point : Point.values()) {
      for (Fault fault : Fault.values()) {
        boolean healing = point == Point.SAVE || point == Point.LOAD;
        if (fault == Fault.KILL_HEALER
            ? point == Point.SAVE
            : !fault.isCut()
                && (!healing || (fault != Fault.KILL_TWO && fault != Fault.KILL_WITH_LIGHTHOUSE))) {
          all.add(new Scenario(fault, point, rank, percent));
        }
      }
    }
    return all.get(Math.floorMod(seed, all.size()));
  }

  void run(TrainingJob crew) throws Exception {
    List<Child> byRank = crew.awaitCommit(crew.members);
    boolean healing = point == Point.SAVE || point == Point.LOAD;
    Child chosen = healing ? crew.replace(byRank.get(rank)) : byRank.get(rank);
    Child second = byRank.get((rank + 1 + percent % (TrainingJob.SEATS - 1)) % TrainingJob.SEATS);
    if (fault.isCut()) {
      cut(crew, crew.members.indexOf(chosen), crew.members.indexOf(second));
      return;
    }
    List<Long> everyone = crew.members.stream().map(Child::pid).toList();
    List<Long> targets =
        switch (fault) {
          case KILL, FREEZE -> List.of(SELF);
          case KILL_TWO -> List.of(second.pid(), SELF);
          case KILL_HEALER -> List.of(chosen.pid());
          case RESTART_LIGHTHOUSE -> List.of(crew.lighthouse.pid());
          case KILL_WITH_LIGHTHOUSE -> List.of(crew.lighthouse.pid(), SELF);
          case KILL_ALL -> everyone;
          default -> Stream.concat(Stream.of(crew.lighthouse.pid()), everyone.stream()).toList();
        };
    new Order(fault == Fault.FREEZE ? STOP : KILL, percent, targets)
        .leave(
            crew.folder,
            point,
            point == Point.SAVE || (point == Point.CHECKPOINT && fault != Fault.KILL_TWO)
                ? ANY
                : chosen.number);
    if (healing) {
      chosen.release();
    }
    Child striker = awaitStrike(crew);

    switch (fault) {
      case KILL -> outlive(crew, List.of(striker));
      case KILL_TWO -> outlive(crew, List.of(striker, second));
      case KILL_HEALER -> outlive(crew, List.of(chosen));
      case FREEZE -> {
        crew.await("the freeze", crew.members, striker::isFrozen);
        crew.awaitCommit(crew.allBut(List.of(striker)));
        striker.wake();
      }
      case RESTART_LIGHTHOUSE -> restartLighthouse(crew);
      case KILL_WITH_LIGHTHOUSE -> {
        restartLighthouse(crew);
        outlive(crew, List.of(striker));
      }
      default -> restartAll(crew);
    }
    crew.awaitCommit(crew.members);
  }

  private static void restartLighthouse(TrainingJob crew) throws Exception {
    crew.await("the lighthouse's death", List.of(), () -> !crew.lighthouse.isAlive());
    crew.startLighthouse();
  }

  private void restartAll(TrainingJob crew) throws Exception {
    // Killing the striker any sooner could keep it from killing the lighthouse.
    if (fault == Fault.KILL_ALL_WITH_LIGHTHOUSE) {
      crew.await("the lighthouse's death", List.of(), () -> !crew.lighthouse.isAlive());
    }
    for (Child member : List.copyOf(crew.members)) {
      crew.replace(member);
    }
    crew.ledger.goBack(crew.checkpointStep());
    if (fault == Fault.KILL_ALL_WITH_LIGHTHOUSE) {
      restartLighthouse(crew);
    }
    for (Child member : crew.members) {
      member.release();
    }
  }

  private void cut(TrainingJob crew, int seat, int other) throws Exception {
    List<int[]> ways =
        switch (fault) {
          case CUT_PAIR -> List.of(new int[] {seat, other}, new int[] {other, seat});
          case CUT_ONE_WAY -> List.of(new int[] {seat, other});
          case CUT_TO_LIGHTHOUSE -> List.of(new int[] {seat, Network.HUB});
          default -> List.of(new int[] {Network.HUB, seat});
        };
    for (int[] way : ways) {
      crew.network.setCut(way[0], way[1], true);
    }
    long step = crew.ledger.lastStep();
    crew.await(
        "commits in spite of the cut", crew.members, () -> crew.ledger.lastStep() > step + 10);
    for (int[] way : ways) {
      crew.network.setCut(way[0], way[1], false);
    }
    crew.awaitCommit(crew.members);
  }

  private static Child awaitStrike(TrainingJob crew) throws Exception {
    List<Child> strikers = new ArrayList<>();
    crew.await(
        "the fault",
        List.of(),
        () -> {
          crew.members.stream()
              .filter(each -> each.said(FaultInjector.STRUCK))
              .forEach(strikers::add);
          return !strikers.isEmpty();
        });
    return strikers.getFirst();
  }

  private static void outlive(TrainingJob crew, List<Child> victims) throws Exception {
    crew.await("the deaths", List.of(), () -> victims.stream().noneMatch(Child::isAlive));
    List<Child> survivors = crew.allBut(victims);
    List<Child> successors = new ArrayList<>();
    for (Child victim : victims) {
      successors.add(crew.replace(victim));
    }
    crew.awaitCommit(survivors);
    for (Child successor : successors) {
      successor.release();
    }
  }

  @Override
  public String toString() {
    return "%s in %s, rank %d, at %d%%".formatted(fault, point, rank, percent);
  }
}
