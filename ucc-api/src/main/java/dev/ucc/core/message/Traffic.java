package dev.ucc.core.message;

import dev.ucc.core.job.Members;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;

/** Adds up the bytes that a rank has exchanged. */
public final class Traffic {
  private final Map<Integer, Long> sentTo = new TreeMap<>();
  private long received;

  /** Takes a rank of the world. */
  public void add(int peer, long bytesSent, long bytesReceived) {
    sentTo.put(peer, sentTo.getOrDefault(peer, 0L) + bytesSent);
    received += bytesReceived;
  }

  /** Takes bytes that went through no link, and counts them to a team's other members evenly. */
  public void spread(Members team, long bytesSent, long bytesReceived) {
    long left = bytesSent;
    int others = team.size() - 1;
    received += others > 0 ? bytesReceived : 0;
    for (int rank = 0; rank < team.size() && left > 0; rank++) {
      if (rank != team.rank()) {
        long share = left / others--;
        add(team.worldRank(rank), share, 0);
        left -= share;
      }
    }
  }

  public void add(Traffic other) {
    other.sentTo.forEach((peer, bytes) -> add(peer, bytes, 0));
    received += other.received;
  }

  public Map<Integer, Long> sentTo() {
    return sentTo;
  }

  /** Returns the bytes sent to the ranks that pass a test. */
  public long sent(IntPredicate peers) {
    return sentTo.entrySet().stream()
        .filter(each -> peers.test(each.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  public long received() {
    return received;
  }
}
