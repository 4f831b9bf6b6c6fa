package dev.ucc.spi;

import dev.ucc.MemoryType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * A connection between two ranks over which the transport itself posts, matches and moves tagged
 * messages, as UCX does. Return {@link Link#over} it from {@link TlContext#connect}.
 *
 * <p>A send is matched by the peer's oldest waiting receive with the same tag, and sends with one
 * tag are matched in the order of posting. A send that comes before its receive waits for it. There
 * are no wildcards, and no message is longer than its receive.
 *
 * <p>The core sends its envelopes, short messages and heap arrays through a few buffers that it has
 * {@linkplain #register registered}, and bounds how many of those wait. Long native data moves
 * between the users' {@linkplain #wrap own memory}.
 */
public interface MessageLink extends AutoCloseable {
  /** Tags are from 0 to this. */
  long MAX_TAG = (1L << 40) - 1;

  /** As {@link Link#open}. */
  boolean open() throws IOException;

  /** Takes native memory of the core's, for many messages. Its arena is never closed. */
  MessageBuffer register(MemorySegment memory) throws IOException;

  /**
   * Takes a user's native memory, for one message. It may be read-only, or confined to the thread
   * that posts and polls. Another thread may close its arena at any time: from then on the memory
   * must not be touched, and the buffer's methods but {@code close} throw {@link
   * IllegalStateException}.
   */
  MessageBuffer wrap(MemorySegment memory) throws IOException;

  /** Returns whether it can {@linkplain #wrap(MemoryType, long, long) wrap} a device's memory. */
  default boolean moves(MemoryType deviceMemory) {
    return false;
  }

  /** Takes a range on a device, for one message. The work on it before is complete. */
  default MessageBuffer wrap(MemoryType deviceMemory, long address, long bytes) throws IOException {
    throw new IOException("this link does not move " + deviceMemory + " memory");
  }

  /**
   * Advances the link's messages without blocking, for a thread that waits for one of them. {@link
   * TlContext#progress} must advance them too.
   */
  default void progress() throws IOException {}

  /**
   * Closes the link and its buffers, without waiting for the peer. No wrapped memory is touched
   * afterwards. Sends from registered memory still arrive, unless a wrapped one was under way.
   */
  @Override
  void close();
}
