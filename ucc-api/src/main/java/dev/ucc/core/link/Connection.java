package dev.ucc.core.link;

import dev.ucc.spi.Link;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An open link to one peer, which serves all teams. */
public final class Connection {
  private final Network network;
  private final Carrier carrier;
  private final int peer;
  private final Link link;
  private final FrameReader reader;
  private final FrameWriter writer;
  private int expected;
  private boolean closed;
  private @Nullable IOException writeFailure;
  private boolean flushing;
  private boolean leaving;
  private boolean peerDead;

  /** Whether the network has this connection in its list of those with something to write. */
  boolean listed;

  Connection(Network network, Carrier carrier, int peer, Link link) {
    this.network = network;
    this.carrier = carrier;
    this.peer = peer;
    this.link = link;
    reader = new FrameReader(link, this);
    writer = new FrameWriter(link);
  }

  public int peer() {
    return peer;
  }

  /** Queues a note. It is written by the next round of progress, or {@link #flush}. */
  public void send(Note note) {
    writer.add(note);
    network.list(this);
  }

  /** Writes what the link takes, and returns 1 if it took anything. */
  public int flush() {
    if (flushing || !hasOutput()) {
      return 0;
    }
    flushing = true;
    try {
      return writer.flush() ? 1 : 0;
    } catch (IOException e) {
      // What the peer wrote before can still be read, and may end in a goodbye.
      writeFailure = e;
      return 1;
    } finally {
      flushing = false;
    }
  }

  int read(boolean all, boolean insist) {
    if (closed) {
      return 0;
    }
    try {
      int work = reader.read(all, insist || writeFailure != null);
      if (reader.hasEnded()) {
        close();
      } else if (all && work == 0 && writeFailure != null) {
        throw writeFailure;
      }
      return work;
    } catch (IOException e) {
      end(String.valueOf(e.getMessage()));
      return 1;
    }
  }

  private void end(String how) {
    if (!closed) {
      close();
      if (!leaving) {
        network.lost(peer, "was lost over " + carrier.name() + ": " + how);
      }
    }
  }

  /** Says that nothing more will come. The peer answers by closing, once it has read it all. */
  void leave() {
    leaving = true;
    writer.sayGoodbye();
    network.list(this);
  }

  /** Stops writing to a peer that has died, which a link need not notice. Reading goes on. */
  void markPeerDead() {
    peerDead = true;
  }

  /** Returns whether the peer has read all that it ever will. */
  boolean isDrained() {
    return closed || peerDead;
  }

  void close() {
    if (!closed) {
      closed = true;
      link.close();
    }
  }

  boolean hasOutput() {
    return !closed && !peerDead && writeFailure == null && !writer.isIdle();
  }

  void enlist(Stream stream) {
    writer.enlist(stream);
    network.list(this);
  }

  void expect(int receives) {
    expected += receives;
  }

  boolean isExpecting() {
    return expected > 0;
  }

  Stream stream(long team, int kind) {
    return network.port(team).stream(this, kind);
  }

  void deliver(Note note) {
    network.port(note.team()).deliver(this, note);
  }

  long bytesWritten() {
    return writer.bytesWritten();
  }

  long bytesRead() {
    return reader.bytesRead();
  }
}
