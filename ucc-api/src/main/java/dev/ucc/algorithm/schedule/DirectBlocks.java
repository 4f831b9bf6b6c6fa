package dev.ucc.algorithm.schedule;

/** Moves a pass's piece of a block straight between two ranks, which alone know its length. */
public final class DirectBlocks {
  private DirectBlocks() {}

  public static void send(Schedule s, int peer, long first) {
    long total = s.call().sourceBytes(peer);
    if (s.reaches(total)) {
      s.send(peer, s.source(peer) + first, s.piece(total), total);
    }
  }

  public static void receive(Schedule s, int peer, long to) {
    long total = s.call().destinationBytes(peer);
    if (s.reaches(total)) {
      s.receive(peer, to, s.piece(total), total);
    }
  }
}
