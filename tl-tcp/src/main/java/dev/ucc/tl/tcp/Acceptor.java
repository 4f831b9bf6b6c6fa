package dev.ucc.tl.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening socket that never blocks. */
abstract class Acceptor {
  final Watch watch;
  final InetSocketAddress address;

  Acceptor(Watch watch, InetSocketAddress address) {
    this.watch = watch;
    this.address = address;
  }

  /** Returns the next connection, or null if none is waiting. */
  abstract @Nullable Connection accept() throws IOException;
}
