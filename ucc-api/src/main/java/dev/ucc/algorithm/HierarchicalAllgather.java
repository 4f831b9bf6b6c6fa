package dev.ucc.algorithm;

import dev.ucc.CollectiveKind;

/**
 * Gather on each host, a ring among their leaders, and broadcast on each host, all in an array that
 * is sorted by host. Each block enters each other host once.
 */
final class HierarchicalAllgather extends Algorithm {
  HierarchicalAllgather() {
    super("leader_ring", CollectiveKind.ALLGATHER);
  }

  @Override
  void plan(Schedule s) {
    Placement team = s.team;
    int size = team.all().size();
    Group leaders = team.leaders(0);
    long first = s.paceBytes(size);
    long bytes = s.piece(s.call().sourceBytes(0));
    long array = s.scratch(bytes * size);
    s.copy(Schedule.SOURCE + first, array + team.position(team.all().me()) * bytes, bytes);
    Tree.gather(s, team.local(), 0, array + team.hostStart(leaders.me()) * bytes, bytes);
    for (int step = 0; team.local().me() == 0 && step < leaders.size() - 1; step++) {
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
    Tree.broadcast(s, team.local(), 0, array, bytes * size);
    for (int rank = 0; rank < size; rank++) {
      s.copy(array + team.position(rank) * bytes, s.destination(rank) + first, bytes);
    }
  }
}
