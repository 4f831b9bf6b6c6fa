package dev.ucc.spi;

import java.io.IOException;

/** Memory that a {@link MessageLink} sends from or receives into, one message at a time. */
public interface MessageBuffer extends AutoCloseable {
  /** What {@link #poll} returns while the message is under way. */
  long PENDING = -1;

  /** Starts to send the first so many bytes, which may be none. It does not block. */
  void send(long tag, long bytes) throws IOException;

  /** Starts to receive a message into the start of the memory. It does not block. */
  void receive(long tag) throws IOException;

  /**
   * Returns the message's length once it is complete, and until the next is posted; before that,
   * {@link #PENDING}, and 0 before any message. A send is complete when its memory may be changed.
   * This need not advance anything, and should cost no system call.
   *
   * @throws IOException if the link has broken before the message was complete
   */
  long poll() throws IOException;

  /**
   * Ends any message that is under way, after which the memory is not touched. The link goes on,
   * and the peer's side of that message must be able to end too. This may wait a few seconds for a
   * peer that takes part; with one that does not, it breaks the link instead.
   */
  @Override
  void close();
}
