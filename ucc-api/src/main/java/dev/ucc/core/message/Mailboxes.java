package dev.ucc.core.message;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/** A context's mailboxes, by their teams' ids. */
public final class Mailboxes {
  /** Closed teams are remembered so that late frames are dropped; those are never this late. */
  private static final int CLOSED_TEAMS_KEPT = 4096;

  final PacketPool packets = new PacketPool();
  private final long window;
  private final Map<Long, Mailbox> open = new HashMap<>();
  private final SequencedSet<Long> closedTeams = new LinkedHashSet<>();

  public Mailboxes(int worldSize) {
    window = Math.clamp((16 << 20) / worldSize, 128 << 10, 1 << 20);
  }

  public Mailbox get(long team) {
    Mailbox mailbox = open.get(team);
    if (mailbox == null) {
      mailbox = new Mailbox(team, window, packets);
      if (closedTeams.contains(team)) {
        mailbox.close();
      } else {
        open.put(team, mailbox);
      }
    }
    return mailbox;
  }

  /** Forgets a team that has closed. */
  public void remove(long team) {
    get(team).close();
    open.remove(team);
    closedTeams.add(team);
    if (closedTeams.size() > CLOSED_TEAMS_KEPT) {
      closedTeams.removeFirst();
    }
  }
}
