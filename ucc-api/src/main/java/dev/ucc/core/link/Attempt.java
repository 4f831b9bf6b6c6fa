package dev.ucc.core.link;

import dev.ucc.bootstrap.WireReader;
import dev.ucc.bootstrap.WireWriter;
import dev.ucc.spi.Link;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The one try to open a link to one peer over one transport.
 *
 * <p>Whichever rank needs it first tells the other through the store, and both connect. Each then
 * tells how that went, and the link is used only if it went well on both. So the two always agree
 * whether to take their next transport, even if both began at the same moment.
 */
final class Attempt {
  private static final int WANTED = 0;
  private static final int OPENED = 1;
  private static final int REFUSED = 2;

  private final Network network;
  private final Peers peers;
  private final Carrier carrier;
  private final int peer;
  private @Nullable Link link;
  private boolean openHere;
  private boolean openThere;
  private @Nullable Connection connection;
  private @Nullable String failure;

  Attempt(Network network, Peers peers, Carrier carrier, int peer) {
    this.network = network;
    this.peers = peers;
    this.carrier = carrier;
    this.peer = peer;
  }

  /** Asks the peer to take part. */
  void announce() {
    tell(WANTED, "");
  }

  /** Takes the rest of a note from the peer, after the transport's name. */
  void told(WireReader note) {
    int news = note.getInt();
    openThere |= news == OPENED;
    if (news == REFUSED) {
      abandon(note.getString());
    }
  }

  /** Takes a step, and returns whether the outcome is known. */
  boolean step() {
    if (failure != null) {
      return true;
    }
    try {
      if (link == null) {
        carrier.markUsed();
        link = carrier.context().connect(peer);
      }
      if (!openHere && link.open()) {
        openHere = true;
        tell(OPENED, "");
      }
      if (openHere && openThere) {
        connection = new Connection(network, carrier, peer, link);
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      String reason = e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString();
      tell(REFUSED, reason);
      abandon(reason);
    }
    return connection != null || failure != null;
  }

  /** Gives up, unless the outcome is known. */
  void abandon(String reason) {
    if (connection == null && failure == null) {
      failure = reason;
      if (link != null) {
        link.close();
      }
    }
  }

  private void tell(int news, String reason) {
    peers.tell(peer, new WireWriter().put(carrier.name()).put(news).put(reason).toBytes());
  }

  int peer() {
    return peer;
  }

  @Nullable Connection connection() {
    return connection;
  }

  @Nullable String failure() {
    return failure;
  }

  @Override
  public String toString() {
    return carrier.name() + " is still connecting (" + link + ")";
  }
}
