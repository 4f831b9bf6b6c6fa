package dev.ucc.tl.tcp;

import java.io.IOException;

/**
 * One socket's place in an {@link EventLoop}. The loop sets the flags, both of them on an error,
 * and the socket's user clears them. Readiness is level-triggered: ask only for what will be acted
 * on, or the loop never sleeps.
 */
abstract class SocketEvents implements AutoCloseable {
  /** A read or an accept is worth trying. */
  boolean readable;

  /** A write is worth trying, or a connect has ended. */
  boolean writable;

  /** Chooses the events to watch for; at first there are none. */
  abstract void want(boolean read, boolean write) throws IOException;

  /** Closes the socket. A second call does nothing. */
  @Override
  public abstract void close();
}
