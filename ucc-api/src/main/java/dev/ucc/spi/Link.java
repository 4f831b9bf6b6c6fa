package dev.ucc.spi;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * A reliable, ordered stream of bytes in both directions between two ranks, like a non-blocking
 * socket. The core does the framing, matching and flow control.
 *
 * <p>The segments may be on the heap, native or mapped, at any alignment, and confined to the
 * calling thread. A link keeps none of them after a call returns, and never uses one by its bare
 * address unless it holds the segment's arena open meanwhile. If the arena is closed, it lets the
 * {@link IllegalStateException} pass, having moved no byte.
 */
public interface Link extends AutoCloseable {
  /** Returns the link of a transport that moves tagged messages itself. It takes tags 0 and 1. */
  static Link over(MessageLink messages) {
    return new MessageStream(messages);
  }

  /**
   * Takes one step towards being connected, without blocking. The core repeats the call until it
   * returns true, and reads and writes only once both ends have.
   *
   * @throws IOException if it cannot connect; both ranks then take their next transport
   */
  boolean open() throws IOException;

  /** Returns the longest body that {@link #write} should be given. */
  default int maxBodyBytes() {
    return 256 * 1024;
  }

  /**
   * Writes all of {@code header}, then {@code length} bytes of {@code body}, as far as they go
   * without blocking. Either part may be empty; the header has at most 128 bytes.
   *
   * @return the bytes taken from both together, from 0; they reach the peer with no further call
   *     but {@link #flush}
   */
  int write(MemorySegment header, MemorySegment body, long offset, int length) throws IOException;

  /**
   * Passes on bytes that {@link #write} has taken and had to keep, such as the rest of an encrypted
   * record, without blocking. The core calls this after each write, and until it returns true.
   *
   * @return whether none is left
   */
  default boolean flush() throws IOException {
    return true;
  }

  /**
   * Reads what has arrived, up to {@code length} bytes, without blocking and whatever {@link
   * #ready} says.
   *
   * @return the bytes read, 0 if there are none yet, or -1 after the last that the peer wrote
   */
  int read(MemorySegment destination, long offset, int length) throws IOException;

  /**
   * Returns false if, as far as the last {@link TlContext#progress} saw, there is nothing to read.
   * It spares the core a system call for each quiet link.
   */
  default boolean ready() {
    return true;
  }

  /**
   * Returns true if a {@link #read} costs no system call. The core then reads each header and each
   * body straight to its place. Otherwise it reads ahead into a buffer, for short messages.
   */
  default boolean hasCheapReads() {
    return false;
  }

  /**
   * Returns true if the peer can {@link #readPeer} this process's native memory. The core then
   * sends the address of a long message in place of its data.
   */
  default boolean isReadByPeer() {
    return false;
  }

  /**
   * Copies from an address in the peer's process to native memory, and returns whether it copied
   * all. If not, the core asks for the data over the stream. The peer may have freed the memory
   * meanwhile: that must not crash this process, and the core then discards what was read.
   */
  default boolean readPeer(long address, MemorySegment destination, long offset, long length)
      throws IOException {
    return false;
  }

  /** Returns the messages that this link is {@linkplain #over made of}, if it is. */
  default Optional<MessageLink> messages() {
    return Optional.empty();
  }

  /** Closes at once, open or not. The core first waits for the peer to have read everything. */
  @Override
  void close();
}
