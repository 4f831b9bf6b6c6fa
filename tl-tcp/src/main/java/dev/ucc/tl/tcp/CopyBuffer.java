package dev.ucc.tl.tcp;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** The native memory that a context's connections copy through. It holds nothing between calls. */
final class CopyBuffer {
  static final int MAX_HEADER_BYTES = 128;
  static final int MAX_BODY_BYTES = 256 * 1024;

  final ByteBuffer buffer = ByteBuffer.allocateDirect(MAX_HEADER_BYTES + MAX_BODY_BYTES);
  final MemorySegment segment = MemorySegment.ofBuffer(buffer);

  final long address = segment.address();

  /** How much more long native data to copy, before {@link Libc} is linked to move it uncopied. */
  long longBytesLeft;
}
