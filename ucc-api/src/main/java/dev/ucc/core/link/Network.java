package dev.ucc.core.link;

import dev.ucc.bootstrap.WireReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A context's links, and the teams' ports on them. */
public final class Network {
  /** Closed teams are remembered so that late frames are dropped; those are never this late. */
  private static final int CLOSED_TEAMS_KEPT = 4096;

  private final List<Carrier> carriers;
  private final Peers peers;
  private final long window;
  private final Map<Integer, @Nullable Attempt[]> attempts = new HashMap<>();
  private final List<Attempt> opening = new ArrayList<>();
  private final List<Connection> connections = new ArrayList<>();
  private final List<Connection> writing = new ArrayList<>();
  private final Map<Long, Port> ports = new HashMap<>();
  private final SequencedSet<Long> closedTeams = new LinkedHashSet<>();
  private final Port closedPort = new Port(0, 0);
  private boolean leaving;

  /** Takes the transports, best first. */
  public Network(List<Carrier> carriers, Peers peers, int worldSize) {
    this.carriers = carriers;
    this.peers = peers;
    window = Math.clamp((16 << 20) / worldSize, 128 << 10, 1 << 20);
    closedPort.close();
  }

  /**
   * Returns the link to a peer, or starts to open it and returns null. If a transport fails, the
   * pair takes its next; if all do, the peer is reported lost.
   *
   * @param preferred the transport to try first, or null for the pair's best
   */
  public @Nullable Connection route(int peer, @Nullable Carrier preferred) {
    Carrier failed = null;
    String firstReason = "";
    StringJoiner reasons = new StringJoiner("; ", "cannot be reached: ", "");
    reasons.setEmptyValue("cannot be reached: no transport with links joins it to this rank");
    for (int i = -1; i < carriers.size(); i++) {
      Carrier carrier = i < 0 ? preferred : carriers.get(i);
      if (carrier == null || (i >= 0 && carrier == preferred) || !peers.joins(carrier, peer)) {
        continue;
      }
      Attempt attempt = attempt(carrier, peer, true);
      String reason = attempt.failure();
      if (reason == null) {
        if (failed != null && attempt.connection() != null) {
          peers.fellBack(failed, carrier, peer, firstReason);
        }
        return attempt.connection();
      }
      firstReason = failed == null ? reason : firstReason;
      failed = failed == null ? carrier : failed;
      reasons.add(carrier.name() + ": " + reason);
    }
    lost(peer, reasons.toString());
    return null;
  }

  private Attempt attempt(Carrier carrier, int peer, boolean announce) {
    @Nullable Attempt[] byCarrier = attempts.get(peer);
    if (byCarrier == null) {
      byCarrier = new Attempt[carriers.size()];
      attempts.put(peer, byCarrier);
    }
    Attempt attempt = byCarrier[carriers.indexOf(carrier)];
    if (attempt == null) {
      attempt = new Attempt(this, peers, carrier, peer);
      byCarrier[carriers.indexOf(carrier)] = attempt;
      opening.add(attempt);
      if (announce) {
        attempt.announce();
      }
    }
    return attempt;
  }

  /** Takes a note from a peer's {@link Peers#tell}. */
  public void told(int peer, byte[] note) {
    WireReader in = new WireReader(note);
    String name = in.getString();
    for (Carrier carrier : carriers) {
      if (carrier.name().equals(name) && !leaving) {
        attempt(carrier, peer, false).told(in);
      }
    }
  }

  /** Stops connecting and writing to a peer that has died. */
  public void forget(int peer, String reason) {
    for (Attempt attempt : opening) {
      if (attempt.peer() == peer) {
        attempt.abandon(reason);
      }
    }
    for (Connection connection : connections) {
      if (connection.peer() == peer) {
        connection.markPeerDead();
      }
    }
  }

  /** Says how far the link to a peer has got, if it is not open yet. */
  public Optional<String> describeOpening(int peer) {
    return opening.stream().filter(each -> each.peer() == peer).map(Attempt::toString).findFirst();
  }

  public Port port(long team) {
    Port port = ports.get(team);
    if (port == null && !closedTeams.contains(team)) {
      port = new Port(team, window);
      ports.put(team, port);
    }
    return port == null ? closedPort : port;
  }

  public void closePort(long team) {
    port(team).close();
    ports.remove(team);
    closedTeams.add(team);
    if (closedTeams.size() > CLOSED_TEAMS_KEPT) {
      closedTeams.removeFirst();
    }
  }

  /**
   * Opens and writes links, and returns how many things it did.
   *
   * @param full whether to read them all too
   */
  public int progress(boolean full) {
    int work = 0;
    for (int i = opening.size() - 1; full && i >= 0; i--) {
      if (opening.get(i).step()) {
        Connection connection = opening.remove(i).connection();
        if (connection != null) {
          connections.add(connection);
        }
        work++;
      }
    }
    for (int i = 0; full && i < connections.size(); i++) {
      work += connections.get(i).read(true, false);
    }
    for (int i = writing.size() - 1; i >= 0; i--) {
      Connection connection = writing.get(i);
      work += connection.flush();
      if (full && !connection.hasOutput()) {
        connection.listed = false;
        writing.remove(i);
      }
    }
    return work;
  }

  /** Returns whether something waits to be opened or written. */
  public boolean isBusy() {
    for (int i = 0; i < writing.size(); i++) {
      if (writing.get(i).hasOutput()) {
        return true;
      }
    }
    return isOpening();
  }

  public boolean isOpening() {
    return !opening.isEmpty();
  }

  void list(Connection connection) {
    if (!connection.listed) {
      connection.listed = true;
      writing.add(connection);
    }
  }

  void lost(int peer, String how) {
    peers.lost(peer, how);
  }

  /** Opens no more links, and says goodbye on the open ones. */
  public void leave() {
    leaving = true;
    for (Attempt attempt : opening) {
      attempt.abandon("the context was closed");
    }
    connections.forEach(Connection::leave);
  }

  /** Returns whether every peer has read all that was sent to it, after {@link #leave}. */
  public boolean hasLeft() {
    return connections.stream().allMatch(Connection::isDrained);
  }

  public void close() {
    connections.forEach(Connection::close);
  }

  public int connections() {
    return connections.size();
  }

  public long bytesSent(boolean acrossHostsOnly) {
    return connections.stream()
        .filter(each -> !acrossHostsOnly || !peers.sharesHost(each.peer()))
        .mapToLong(Connection::bytesWritten)
        .sum();
  }

  public long bytesReceived() {
    return connections.stream().mapToLong(Connection::bytesRead).sum();
  }
}
