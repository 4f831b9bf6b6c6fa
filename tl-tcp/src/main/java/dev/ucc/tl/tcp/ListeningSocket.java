package dev.ucc.tl.tcp;

import dev.ucc.net.Acceptor;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening socket that never blocks. */
abstract class ListeningSocket implements Acceptor.Port<Connection> {
  final SocketEvents watch;
  final InetSocketAddress address;

  ListeningSocket(SocketEvents watch, InetSocketAddress address) {
    this.watch = watch;
    this.address = address;
  }

  /** Returns the next connection, or null if none is waiting. */
  abstract @Nullable Connection next() throws IOException;

  @Override
  public final @Nullable Connection accept() throws IOException {
    Connection connection = watch.readable ? next() : null;
    if (connection == null) {
      watch.readable = false;
    } else {
      connection.watch.readable = true; // A peer's hello is usually there already.
    }
    return connection;
  }

  @Override
  public final void setAccepting(boolean accepting) throws IOException {
    watch.want(accepting, false);
  }

  @Override
  public final void close() {
    watch.close();
  }
}
