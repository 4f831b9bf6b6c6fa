package dev.ucc.core.link;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * The start of every frame on a link, in the machine's byte order, like the payload.
 *
 * <pre>
 *  0  bytes of body in the high half, type in the low
 *  8  team id
 * 16  the cumulative cost up to which the peer may send on this frame's stream
 * 24  word 0  \
 * 32  word 1   | the call's signature, or a note's fields
 * 40  word 2  /
 * 48  bytes of the whole block that the body is a piece of
 * </pre>
 */
final class FrameHeader {
  static final int BYTES = 56;

  /** Data of stream 0 or 1; with {@link #CREDIT} added, only that stream's credit. */
  static final int DATA = 0;

  static final int CREDIT = 2;
  static final int NOTE = 4;

  /** The sender has closed its context, and this is its last frame. */
  static final int GOODBYE = 5;

  private FrameHeader() {}

  static void put(MemorySegment header, int type, int bodyBytes, long team, long limit) {
    set(header, 0, (long) bodyBytes << 32 | type);
    set(header, 8, team);
    set(header, 16, limit);
  }

  static void putWords(MemorySegment header, long word0, long word1, long word2, long blockBytes) {
    set(header, 24, word0);
    set(header, 32, word1);
    set(header, 40, word2);
    set(header, 48, blockBytes);
  }

  static int type(MemorySegment memory, long at) {
    return (int) get(memory, at);
  }

  static int bodyBytes(MemorySegment memory, long at) {
    return (int) (get(memory, at) >> 32);
  }

  static long team(MemorySegment memory, long at) {
    return get(memory, at + 8);
  }

  static long limit(MemorySegment memory, long at) {
    return get(memory, at + 16);
  }

  static long word(MemorySegment memory, long at, int word) {
    return get(memory, at + 24 + 8L * word);
  }

  static long blockBytes(MemorySegment memory, long at) {
    return get(memory, at + 48);
  }

  // Every access to a segment is slow to compile, so there are just these two.

  private static long get(MemorySegment memory, long at) {
    return memory.get(JAVA_LONG_UNALIGNED, at);
  }

  private static void set(MemorySegment memory, long at, long value) {
    memory.set(JAVA_LONG_UNALIGNED, at, value);
  }
}
