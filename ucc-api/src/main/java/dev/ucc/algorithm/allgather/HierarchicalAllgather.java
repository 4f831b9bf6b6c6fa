package dev.ucc.algorithm.allgather;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.BinomialTree;
import dev.ucc.algorithm.schedule.Placement;
import dev.ucc.algorithm.schedule.RankGroup;
import dev.ucc.algorithm.schedule.RecursiveHalving;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.Thresholds;
import dev.ucc.spi.CallShape;

/**
 * Gather on each host, allgather among their leaders, and broadcast on each host, all in an array
 * that is sorted by host. Each block enters each other host once.
 */
public final class HierarchicalAllgather extends Algorithm {
  private final boolean bruck;

  private HierarchicalAllgather(String name, boolean bruck) {
    super(name, CollectiveKind.ALLGATHER);
    this.bruck = bruck;
  }

  public static Algorithm byRing() {
    return new HierarchicalAllgather("leader_ring", false);
  }

  public static Algorithm byBruck() {
    return new HierarchicalAllgather("leader_bruck", true);
  }

  @Override
  public boolean suits(CallShape call) {
    return bruck || Thresholds.ringKeepsUp(call.bytes(), call.hosts());
  }

  @Override
  public void plan(Schedule s) {
    Placement team = s.team;
    int size = team.all().size();
    RankGroup leaders = team.leaders(0);
    long first = s.paceBytes(size);
    long bytes = s.piece(s.call().sourceBytes(0));
    long array = s.scratch(bytes * size);
    s.copy(Schedule.SOURCE + first, array + team.position(team.all().me()) * bytes, bytes);
    RankGroup local = team.local();
    BinomialTree.gather(
        s, local, 0, array + team.hostStart(leaders.me()) * bytes, local.size(), bytes);
    if (local.me() == 0 && bruck) {
      doubleUp(s, leaders, array, bytes);
    } else if (local.me() == 0) {
      passRound(s, leaders, array, bytes);
    }
    BinomialTree.broadcast(s, local, 0, array, bytes * size);
    for (int rank = 0; rank < size; rank++) {
      s.copy(array + team.position(rank) * bytes, s.destination(rank) + first, bytes);
    }
  }

  private static void passRound(Schedule s, RankGroup leaders, long array, long bytes) {
    Placement team = s.team;
    for (int step = 0; step < leaders.size() - 1; step++) {
      int out = leaders.around(-step);
      int in = leaders.around(-step - 1);
      s.shift(
          leaders,
          1,
          array + team.hostStart(out) * bytes,
          (team.hostStart(out + 1) - team.hostStart(out)) * bytes,
          array + team.hostStart(in) * bytes,
          (team.hostStart(in + 1) - team.hostStart(in)) * bytes);
    }
  }

  /** As {@link RecursiveHalving#allgather}, where a host's slice is the blocks of its ranks. */
  private static void doubleUp(Schedule s, RankGroup leaders, long array, long bytes) {
    long total = s.team.all().size() * bytes;
    int me = leaders.me();
    for (int held = 1; held < leaders.size(); held *= 2) {
      int hosts = Math.min(held, leaders.size() - held);
      int from = leaders.around(held);
      int to = leaders.rank(leaders.around(-held));
      long inEnd = start(s, from + hosts) * bytes;
      RecursiveHalving.receiveRun(
          s, leaders.rank(from), array, start(s, from) * bytes, inEnd, total);
      RecursiveHalving.sendRun(
          s, to, array, start(s, me) * bytes, start(s, me + hosts) * bytes, total);
      s.await();
    }
  }

  /** Returns the position of a host's first block, going on round the ring after the last. */
  private static int start(Schedule s, int host) {
    int hosts = s.team.hosts();
    return host / hosts * s.team.all().size() + s.team.hostStart(host % hosts);
  }
}
