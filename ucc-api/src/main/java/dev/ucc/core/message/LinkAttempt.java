package dev.ucc.core.message;

import dev.ucc.core.job.LoadedTransport;
import dev.ucc.net.OpenFiles;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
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
final class LinkAttempt {
  private static final int WANTED = 0;
  private static final int OPENED = 1;
  private static final int REFUSED = 2;

  final LoadedTransport transport;
  final int peer;

  /** What the link has become, once it is open. */
  @Nullable FramedLink connection;

  private final PeerDirectory peers;
  private @Nullable Link link;
  private boolean openHere;
  private boolean openThere;
  private @Nullable String failure;

  LinkAttempt(PeerDirectory peers, LoadedTransport transport, int peer) {
    this.peers = peers;
    this.transport = transport;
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
        transport.markUsed();
        link = transport.context().connect(peer);
      }
      if (!openHere && link.open()) {
        openHere = true;
        tell(OPENED, "");
      }
    } catch (IOException | RuntimeException | LinkageError e) {
      String reason =
          OpenFiles.explain(
              e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
      tell(REFUSED, reason);
      abandon(reason);
    }
    return (openHere && openThere) || failure != null;
  }

  /** Returns the link once the outcome is known, unless that is a failure. */
  @Nullable Link opened() {
    return failure == null ? link : null;
  }

  /** Gives up, unless the link is in use or the attempt has failed. */
  void abandon(String reason) {
    if (connection == null && failure == null) {
      failure = reason;
      if (link != null) {
        link.close();
      }
    }
  }

  private void tell(int news, String reason) {
    peers.tell(peer, new WireWriter().put(transport.name()).put(news).put(reason).toBytes());
  }

  @Nullable String failure() {
    return failure;
  }

  @Override
  public String toString() {
    return transport.name() + " is still connecting (" + link + ")";
  }
}
