package dev.ucc.core.message;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Spares a link whose reads are system calls one for each header: a short read asks for more, and
 * keeps that for the next. A long read goes straight to its place.
 */
final class ReadAheadLink implements Link {
  private static final int BUFFER_BYTES = 17 << 10;

  /** What to ask for after a long body, since the next one should not pass the buffer either. */
  private static final int CAUTIOUS_BYTES = 2 << 10;

  private final Link link;
  private final MemorySegment buffer = Arena.ofAuto().allocate(BUFFER_BYTES, 64);
  private int start;
  private int end;
  private int aheadBytes = BUFFER_BYTES;

  ReadAheadLink(Link link) {
    this.link = link;
  }

  @Override
  @NotInlined
  public int read(MemorySegment destination, long offset, int length) throws IOException {
    if (start == end) {
      if (length >= CAUTIOUS_BYTES) {
        aheadBytes = length > BUFFER_BYTES ? CAUTIOUS_BYTES : aheadBytes;
        return link.read(destination, offset, length);
      }
      int count = link.read(buffer, 0, aheadBytes);
      if (count <= 0) {
        return count;
      }
      start = 0;
      end = count;
      aheadBytes = BUFFER_BYTES;
    }
    int count = Math.min(length, end - start);
    SegmentCopy.copy(buffer, start, destination, offset, count);
    start += count;
    return count;
  }

  @Override
  public boolean ready() {
    return start != end || link.ready();
  }

  @Override
  public boolean open() throws IOException {
    return link.open();
  }

  @Override
  public int write(MemorySegment header, MemorySegment body, long offset, int length)
      throws IOException {
    return link.write(header, body, offset, length);
  }

  @Override
  public void close() {
    link.close();
  }
}
