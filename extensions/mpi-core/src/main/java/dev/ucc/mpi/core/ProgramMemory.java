package dev.ucc.mpi.core;

import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The memory around a call's buffer, in which a datatype's items must lie. Places are in bytes. */
final class ProgramMemory {
  /** The array or NIO buffer that holds it all. */
  final @Nullable Object whole;

  /** Empty for a {@code boolean[]}. */
  final MemorySegment segment;

  private final long origin;
  private final long end;

  /** Takes a checked buffer. */
  ProgramMemory(@Nullable Object data) {
    BufferOffset known = data == null ? null : BufferOffset.origin(data);
    whole = known == null ? null : known.whole();
    segment = BufferAccess.view(whole);
    origin = known == null ? 0 : BufferAccess.startBytes(known);
    if (whole instanceof boolean[] flags) {
      end = flags.length;
    } else if (data instanceof java.nio.Buffer) {
      end = origin + BufferAccess.view(data).byteSize();
    } else {
      end = segment.byteSize();
    }
  }

  boolean isViewable() {
    return !(whole instanceof boolean[]);
  }

  /** Returns the items of a type from a byte of the call's buffer on, if their data lies within. */
  Part items(long start, long count, MpiType type) {
    try {
      Part part = type.map.items(Math.addExact(origin, start), Sizes.count(count));
      if (part.size() == 0) {
        return part;
      } else if (whole == null) {
        throw new MpiError(MpiError.ERR_BUFFER, "the buffer is null, but the count is " + count);
      } else if (part.first() < 0) {
        throw new MpiError(
            MpiError.ERR_BUFFER,
            "the data of %s would start %d bytes before the buffer".formatted(type, -part.first()));
      } else if (part.end() > end) {
        throw new MpiError(
            MpiError.ERR_COUNT,
            "a count of %d (%s) reaches to byte %d, but the buffer has %d bytes"
                .formatted(count, type, part.end(), end));
      }
      return part;
    } catch (ArithmeticException e) {
      throw new MpiError(
          MpiError.ERR_COUNT, "a count of %d (%s) is beyond any buffer".formatted(count, type), e);
    }
  }
}
