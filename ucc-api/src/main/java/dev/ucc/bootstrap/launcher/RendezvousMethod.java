package dev.ucc.bootstrap.launcher;

import dev.ucc.net.Secret;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.util.List;

/**
 * A way for the other ranks to find rank 0's store, for one meeting. Its {@code toString} can
 * follow the words "the ranks meet".
 */
interface RendezvousMethod {
  /** On rank 0, opens the store's sockets. */
  List<ServerSocketChannel> listen() throws IOException;

  /** On rank 0, chooses the store's secret. */
  default String secret() {
    return Secret.randomHex(32);
  }

  /** On rank 0, makes the store known. */
  default void announce(StoreAddress invitation) throws IOException, InterruptedException {}

  /** On rank 0, removes what it has announced, if anything. */
  default void withdraw() {}

  /**
   * On the other ranks, returns where to try next.
   *
   * @throws IOException if there is nothing to try yet
   */
  StoreAddress look() throws IOException, InterruptedException;

  /** Returns whether {@link #look} may give an earlier job's invitation, and later a better one. */
  default boolean mayBeStale() {
    return false;
  }
}
