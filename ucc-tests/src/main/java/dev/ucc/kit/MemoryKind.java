package dev.ucc.kit;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A place for the buffers of the kit's calls. A transport for device memory supplies its own. */
public interface MemoryKind {
  /** Returns heap, native, unaligned, confined, NIO and {@link Team#allocate} memory. */
  static List<MemoryKind> host() {
    return List.of(HostMemory.values());
  }

  /** Returns where its buffers are. All kinds of one suite have the same type. */
  default MemoryType type() {
    return MemoryType.HOST;
  }

  /** Returns whether only the thread that took a buffer may use it, so that it cannot be posted. */
  default boolean isConfined() {
    return false;
  }

  /**
   * Opens room for one buffer at a time. All members call this in the same order, each on the
   * thread that will use it.
   */
  Area open(Team team, long maxBytes);

  /** One rank's room for a buffer. */
  @FunctionalInterface
  interface Area extends AutoCloseable {
    /** Returns a buffer with any contents. The one taken before is no longer used. */
    Buffer take(DataType type, long count);

    /** Fills a buffer that was taken with as many bytes of host memory. */
    default void write(Buffer buffer, MemorySegment contents) {
      buffer.segment().copyFrom(contents);
    }

    /** Returns the contents of a buffer that was taken, in host memory. */
    default MemorySegment read(Buffer buffer) {
      return buffer.segment();
    }

    @Override
    default void close() {}
  }
}
