package dev.ucc.core.message;

import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Log;
import dev.ucc.core.progress.Engine;
import dev.ucc.jit.NotInlined;
import dev.ucc.net.WireReader;
import dev.ucc.spi.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A context's links. It opens each on first use, over the best transport that works for the pair.
 */
public final class LinkTable {
  private final List<LoadedTransport> transports;
  private final PeerDirectory peers;
  private final Mailboxes mailboxes;
  private final Engine engine;
  private final Map<Integer, @Nullable LinkAttempt[]> attempts = new HashMap<>();
  private final List<LinkAttempt> opening = new ArrayList<>();
  private final List<FramedLink> connections = new ArrayList<>();
  private boolean leaving;

  /** Takes the transports, best first. */
  public LinkTable(
      List<LoadedTransport> transports, PeerDirectory peers, Mailboxes mailboxes, Engine engine) {
    this.transports = transports;
    this.peers = peers;
    this.mailboxes = mailboxes;
    this.engine = engine;
  }

  /**
   * Returns the link to a rank of the world, or starts to open it and returns null. If a transport
   * fails, the pair takes its next; if all do, the peer is reported lost.
   *
   * @param preferred the transport to try first, or null for the pair's best
   */
  public @Nullable FramedLink route(int peer, @Nullable LoadedTransport preferred) {
    LoadedTransport failed = null;
    String firstReason = "";
    String reasons = "";
    for (int i = -1; i < transports.size(); i++) {
      LoadedTransport transport = i < 0 ? preferred : transports.get(i);
      if (transport == null
          || (i >= 0 && transport == preferred)
          || !peers.joins(transport, peer)) {
        continue;
      }
      LinkAttempt attempt = attempt(transport, peer, true);
      String reason = attempt.failure();
      if (reason == null) {
        if (failed != null && attempt.connection != null) {
          peers.fellBack(failed, transport, peer, firstReason);
        }
        return attempt.connection;
      }
      reasons += (failed == null ? "" : "; ") + transport.name() + ": " + reason;
      firstReason = failed == null ? reason : firstReason;
      failed = failed == null ? transport : failed;
    }
    peers.lost(
        peer,
        "cannot be reached: "
            + (failed == null ? "no transport with links joins it to this rank" : reasons));
    return null;
  }

  /** Starts to open a transport's link to a peer, and returns whether that is over. */
  public boolean connect(int peer, LoadedTransport transport) {
    return !peers.joins(transport, peer) || route(peer, transport) != null;
  }

  private LinkAttempt attempt(LoadedTransport transport, int peer, boolean announce) {
    @Nullable LinkAttempt[] byTransport = attempts.get(peer);
    if (byTransport == null) {
      byTransport = new LinkAttempt[transports.size()];
      attempts.put(peer, byTransport);
    }
    LinkAttempt attempt = byTransport[transports.indexOf(transport)];
    if (attempt == null) {
      attempt = new LinkAttempt(peers, transport, peer);
      byTransport[transports.indexOf(transport)] = attempt;
      opening.add(attempt);
      engine.addPending(1);
      if (announce) {
        attempt.announce();
      }
    }
    return attempt;
  }

  /** Takes a note from a peer's {@link PeerDirectory#tell}. */
  public void told(int peer, byte[] note) {
    WireReader in = new WireReader(note);
    String name = in.getString();
    for (LoadedTransport transport : transports) {
      if (transport.name().equals(name) && !leaving) {
        attempt(transport, peer, false).told(in);
      }
    }
  }

  /** Stops connecting and writing to a peer that has died. */
  public void forget(int peer, String reason) {
    for (LinkAttempt attempt : opening) {
      if (attempt.peer == peer) {
        attempt.abandon(reason);
      }
    }
    for (FramedLink connection : connections) {
      if (connection.peer == peer) {
        connection.markPeerDead();
      }
    }
  }

  /** Says how far the link to a peer has got, if it is not open yet. */
  public Optional<String> describeOpening(int peer) {
    return opening.stream()
        .filter(each -> each.peer == peer)
        .map(LinkAttempt::toString)
        .findFirst();
  }

  /** Opens, writes and reads all links, and returns how many things it did. */
  @NotInlined
  public int poll() {
    int work = opening.isEmpty() ? 0 : open();
    for (int i = 0; i != connections.size(); i++) {
      work += connections.get(i).poll(false);
    }
    return work;
  }

  private int open() {
    int work = 0;
    for (int i = opening.size() - 1; i >= 0; i--) {
      LinkAttempt attempt = opening.get(i);
      if (attempt.step()) {
        Link link = attempt.opened();
        if (link != null) {
          attempt.connection =
              new FramedLink(
                  attempt.transport.name(), attempt.peer, link, mailboxes, engine, peers);
          connections.add(attempt.connection);
        }
        opening.remove(i);
        engine.addPending(-1);
        work++;
      }
    }
    return work;
  }

  /** Opens no more links, and says goodbye on the open ones. */
  public void leave() {
    leaving = true;
    connections.forEach(FramedLink::leave);
    for (LinkAttempt attempt : opening) {
      Log.ifThrows("a link failed to close", () -> attempt.abandon("the context was closed"));
    }
  }

  /** Returns whether every peer has read all that was sent to it, after {@link #leave}. */
  public boolean hasLeft() {
    for (int i = 0; i < connections.size(); i++) {
      if (!connections.get(i).isDrained()) {
        return false;
      }
    }
    return true;
  }

  /** Returns the peers that may still lack data which they need, after {@link #leave}. */
  public List<Integer> undelivered() {
    List<Integer> ranks = new ArrayList<>();
    for (FramedLink connection : connections) {
      if (connection.deliveryRequired && connection.mayLackData()) {
        ranks.add(connection.peer);
      }
    }
    return ranks;
  }

  /** Says that a peer needs nothing more, since the job has gone on without it. */
  public void waiveDelivery(int peer) {
    for (FramedLink connection : connections) {
      connection.deliveryRequired &= connection.peer != peer;
    }
  }

  public void close() {
    for (FramedLink connection : connections) {
      Log.ifThrows("a link failed to close", connection::close);
    }
  }

  public int connections() {
    return connections.size();
  }

  public void addTo(Traffic traffic) {
    connections.forEach(link -> traffic.add(link.peer, link.bytesWritten(), link.bytesRead()));
  }
}
