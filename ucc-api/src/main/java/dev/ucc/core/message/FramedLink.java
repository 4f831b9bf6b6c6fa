package dev.ucc.core.message;

import dev.ucc.core.progress.Engine;
import dev.ucc.jit.NotInlined;
import dev.ucc.spi.Link;
import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An open link to one peer, which serves all teams. No method throws: an {@link IOException} means
 * that the peer is lost, and anything else fails the context, since a frame may be half handled.
 */
public final class FramedLink {
  /** The peer's rank in the world. */
  final int peer;

  final FrameWriter writer;

  /** Null unless the transport moves tagged messages itself. */
  final @Nullable DirectMessages direct;

  /** Whether it has carried data of a team that has closed without a failure. */
  boolean deliveryRequired;

  private final String transport;
  private final Link opened;

  /** The opened link, with a buffer for short reads if those are costly. */
  private final Link link;

  private final FrameReader reader;
  private final Engine engine;
  private final PeerDirectory peers;
  private boolean closed;

  /** Whether nothing more is written: the link has failed or closed, or the peer has died. */
  private boolean mute;

  private @Nullable IOException writeFailure;
  private @Nullable IllegalStateException refusal;
  private boolean leaving;
  private boolean peerDead;
  private boolean linkClosed;

  // The bytes of messages that one end has read from the other's memory.
  private long bytesReadFromPeer;
  long bytesReadByPeer;

  /** Whether the engine counts this connection's output as pending. */
  private boolean counted;

  FramedLink(
      String transport,
      int peer,
      Link opened,
      Mailboxes mailboxes,
      Engine engine,
      PeerDirectory peers) {
    this.transport = transport;
    this.peer = peer;
    this.engine = engine;
    this.peers = peers;
    this.opened = opened;
    link = opened.hasCheapReads() ? opened : new ReadAheadLink(opened);
    writer = new FrameWriter(opened);
    MessageLink messages = opened.messages().orElse(null);
    direct = messages == null ? null : new DirectMessages(messages);
    reader =
        new FrameReader(
            link, peer, (team, use) -> mailboxes.get(team).channel(this, use), mailboxes.packets);
  }

  /** Returns whether a new frame may be written at once. */
  boolean isClear() {
    return !writer.busy && !mute;
  }

  /**
   * Offers a frame whose header is {@linkplain FrameWriter#label labelled}.
   *
   * @return 1 if it has gone, 0 if not, or -1 if the body's arena is closed: see {@link #refusal}
   */
  @NotInlined
  int write(long lead, MemorySegment body, long offset, int bytes) {
    try {
      boolean taken = writer.write(lead, body, offset, bytes);
      count();
      return taken ? 1 : 0;
    } catch (Throwable e) {
      if (e instanceof IllegalStateException closedArena && !body.scope().isAlive()) {
        refusal = closedArena;
        return -1;
      }
      writingFailed(e);
      return 0;
    }
  }

  boolean isReadByPeer() {
    return opened.isReadByPeer();
  }

  /** Returns false if the data must come over the stream, which then shows what is wrong. */
  boolean readPeer(long address, MemorySegment destination, long offset, long bytes) {
    try {
      boolean read = opened.readPeer(address, destination, offset, bytes);
      bytesReadFromPeer += read ? bytes : 0;
      return read;
    } catch (IOException | IllegalStateException _) {
      return false;
    }
  }

  /** Returns what the body of the last refused frame has thrown. */
  IllegalStateException refusal() {
    return Objects.requireNonNull(refusal);
  }

  /** Writes what waits, as far as the link takes it, and returns 1 if it took anything. */
  int flush() {
    if (!writer.busy || mute) {
      return 0;
    }
    try {
      boolean wrote = writer.flush();
      count();
      return wrote ? 1 : 0;
    } catch (Throwable e) {
      writingFailed(e);
      return 1;
    }
  }

  private void count() {
    if (counted != (writer.busy && !mute)) {
      counted = !counted;
      engine.addPending(counted ? 1 : -1);
    }
  }

  private void writingFailed(Throwable thrown) {
    mute = true;
    count();
    if (thrown instanceof IOException lost) {
      // What the peer wrote before can still be read, and may end in a goodbye.
      writeFailure = lost;
    } else {
      broke(thrown);
    }
  }

  /**
   * Writes and reads, and returns how many things it did.
   *
   * @param insist whether to read even if the link was last seen quiet
   */
  int poll(boolean insist) {
    return flush() + read(insist) + (direct == null ? 0 : stepDirectMessages(direct));
  }

  private int stepDirectMessages(DirectMessages messages) {
    try {
      return mute || messages.step() == 0 ? 0 : 1 + flush();
    } catch (Throwable e) {
      writingFailed(e);
      return 1;
    }
  }

  void cancelDirectMessages(Channel channel) {
    try {
      if (direct != null) {
        direct.cancel(channel);
      }
    } catch (Throwable e) {
      broke(e);
    }
  }

  @NotInlined
  int read(boolean insist) {
    if (closed) {
      return 0;
    }
    try {
      if ((insist || writeFailure != null || link.ready()) && reader.read()) {
        if (reader.hasEnded()) {
          close();
        }
        flush();
        return 1;
      } else if (writeFailure != null) {
        throw writeFailure;
      }
      return 0;
    } catch (IOException e) {
      lost(e);
    } catch (Throwable e) {
      broke(e);
    }
    return 1;
  }

  private void lost(IOException cause) {
    try {
      close();
      if (!leaving) {
        peers.lost(peer, "was lost over " + transport + ": " + cause.getMessage());
      }
    } catch (Throwable e) {
      engine.fail(e);
    }
  }

  /** Leaves the link open, so that the peer hears the cause from the store and not its echo. */
  private void broke(Throwable thrown) {
    engine.fail(thrown);
    closed = true;
    mute = true;
    count();
  }

  /** Says that nothing more will come. The peer answers by closing, once it has read it all. */
  void leave() {
    leaving = true;
    writer.sayGoodbye();
    flush();
  }

  /** Stops writing to a peer that has died, which a link need not notice. Reading goes on. */
  void markPeerDead() {
    peerDead = true;
    mute = true;
    count();
    if (direct != null && direct.isBusy()) {
      close(); // Giving up each message in turn would wait for the peer.
    }
  }

  /** Returns whether the peer has read all that it ever will. */
  boolean isDrained() {
    return closed || peerDead;
  }

  /** A death on another host closes the link. If that stays open, the peer may only be cut off. */
  boolean mayLackData() {
    return !closed && !(peerDead && peers.sharesHost(peer));
  }

  void close() {
    closed = true;
    mute = true;
    count();
    if (!linkClosed) {
      linkClosed = true;
      link.close();
      if (direct != null) {
        direct.clear();
      }
    }
  }

  long bytesWritten() {
    return writer.bytesWritten() + bytesReadByPeer + (direct == null ? 0 : direct.bytesSent());
  }

  long bytesRead() {
    return reader.bytesRead() + bytesReadFromPeer + (direct == null ? 0 : direct.bytesReceived());
  }
}
