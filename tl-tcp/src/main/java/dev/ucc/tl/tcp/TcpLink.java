package dev.ucc.tl.tcp;

import dev.ucc.jit.NotInlined;
import dev.ucc.net.SocketErrors;
import dev.ucc.net.TlsStream;
import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A link over one connection. Reads and writes go straight to the socket; the event loop serves
 * only {@link #ready} and sleeping.
 */
final class TcpLink implements Link {
  /**
   * The kernel moves long data a quarter faster in writes of this size than in those of 256 KiB.
   */
  private static final int MAX_BODY_BYTES = 1 << 20;

  /** The core copies aside what a full socket leaves of a write, so encrypted ones are shorter. */
  private static final int MAX_ENCRYPTED_BODY_BYTES = 256 << 10;

  private final Network network;
  private final String peer;
  private final Opener opener;
  private @Nullable Connection connection;

  /** Why the link did not open, or cannot be read. The kernel would tell only once. */
  private @Nullable IOException failure;

  private boolean inputEnded;
  private boolean awaitsRoom;
  private boolean closed;

  TcpLink(Network network, String peer, Opener opener) {
    this.network = network;
    this.peer = peer;
    this.opener = opener;
  }

  @Override
  public boolean open() throws IOException {
    if (closed) {
      throw notOpen();
    }
    if (connection == null && failure == null) {
      network.progress();
    }
    if (failure != null) {
      throw failure;
    }
    return connection != null;
  }

  /** Works towards a connection, and returns true once it has one or has failed. */
  boolean advance(long nowNanos) {
    try {
      connection = opener.advance(nowNanos);
    } catch (IOException e) {
      opener.cancel();
      failure = e;
      return true;
    }
    if (connection == null) {
      return false;
    }
    want(connection, false);
    return true;
  }

  boolean isOpen() {
    return connection != null;
  }

  @Override
  public int maxBodyBytes() {
    return isEncrypted() ? MAX_ENCRYPTED_BODY_BYTES : MAX_BODY_BYTES;
  }

  /** A TLS session reads ahead by itself. */
  @Override
  public boolean hasCheapReads() {
    return isEncrypted();
  }

  private boolean isEncrypted() {
    return connection != null && connection.tls != null;
  }

  @Override
  @NotInlined
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    Connection current = connection();
    Objects.checkFromIndexSize(offset, length, body.byteSize());
    try {
      awaitsRoom = false;
      TlsStream tls = current.tls;
      int sent =
          tls == null
              ? current.write(header, body, offset, length)
              : tls.write(header, body, offset, length);
      awaitsRoom = sent < header.byteSize() + length;
      return sent;
    } catch (IOException e) {
      throw broken(e); // What the peer wrote before it went can still be read.
    }
  }

  @Override
  public boolean flush() throws IOException {
    TlsStream tls = connection().tls;
    try {
      boolean flushed = tls == null || tls.flush();
      awaitsRoom |= !flushed;
      return flushed;
    } catch (IOException e) {
      throw broken(e);
    }
  }

  @Override
  @NotInlined
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    Connection current = connection();
    Objects.checkFromIndexSize(offset, length, destination.byteSize());
    if (destination.isReadOnly()) {
      throw new IllegalArgumentException("read: the destination is read-only");
    }
    if (inputEnded) {
      if (failure != null) {
        throw failure;
      }
      return -1;
    }
    if (length == 0) {
      return 0;
    }
    TlsStream tls = current.tls;
    int count;
    try {
      count =
          tls == null
              ? current.read(destination, offset, length)
              : tls.read(destination, offset, length);
    } catch (IOException e) {
      failure = broken(e);
      endInput(current);
      throw failure;
    }
    if (count < 0) {
      endInput(current);
    } else if (tls == null && count < Math.min(length, CopyBuffer.MAX_BODY_BYTES)) {
      current.watch.readable = false;
    }
    return count;
  }

  @Override
  public boolean ready() {
    return connection != null
        && (!network.pollsLinks()
            || connection.watch.readable
            || inputEnded
            || connection.hasUndelivered());
  }

  /**
   * Watches for room if the last write fell short. Doing so only around a sleep spares a busy link
   * the system calls.
   *
   * @return false if there is no need to sleep
   */
  boolean beforeSleep() {
    if (connection == null) {
      return true;
    }
    if (awaitsRoom) {
      connection.watch.writable = false;
      want(connection, true);
    }
    return !connection.hasUndelivered();
  }

  void afterSleep() {
    if (connection != null && awaitsRoom) {
      // Room ends one sleep only, in case the core has nothing more to write.
      awaitsRoom = !connection.watch.writable;
      want(connection, false);
    }
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    opener.cancel();
    if (connection != null) {
      connection.close();
      connection = null;
    }
    network.remove(this);
  }

  /** Says how far connecting has come, for a message about a link that is late. */
  @Override
  public String toString() {
    return "tcp link to %s: %s"
        .formatted(peer, closed ? "closed" : connection != null ? "open" : opener.status());
  }

  /** An ended stream is readable for ever, so the loop must stop watching for that. */
  private void endInput(Connection current) {
    inputEnded = true;
    want(current, false);
  }

  private void want(Connection current, boolean write) {
    try {
      current.watch.want(!inputEnded, write);
    } catch (IOException e) {
      failure = broken(e);
      inputEnded = true;
    }
  }

  private Connection connection() throws IOException {
    if (connection == null) {
      throw notOpen();
    }
    return connection;
  }

  private IOException notOpen() {
    return new IOException("the link to " + peer + (closed ? " is closed" : " is not open"));
  }

  private IOException broken(IOException cause) {
    return new IOException(
        "the connection to " + peer + " broke: " + SocketErrors.describe(cause), cause);
  }
}
