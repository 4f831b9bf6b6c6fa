package dev.ucc.mpi.core;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** MPI's packing of items into an array of bytes. */
public final class PackedBytes {
  private PackedBytes() {}

  /** Copies items to a position in the array, and returns the position after them. */
  public static int pack(
      @Nullable Object data, int count, MpiType type, byte[] packed, int position) {
    Region items = Region.of(data, count, type, false);
    items.pack();
    return position
        + (int) room(packed, position, items).copyFrom(items.buffer().segment()).byteSize();
  }

  /** Copies items from a position in the array, and returns the position after them. */
  public static int unpack(
      byte[] packed, int position, @Nullable Object data, int count, MpiType type) {
    Region items = Region.of(data, count, type, true);
    MemorySegment filled = items.buffer().segment().copyFrom(room(packed, position, items));
    items.unpack();
    return position + (int) filled.byteSize();
  }

  public static int size(int count, MpiType type) {
    long itemBytes = MpiType.live(type).map.size;
    long most = Integer.MAX_VALUE / Math.max(itemBytes, 1);
    if (count < 0 || count > most) {
      throw new MpiError(
          MpiError.ERR_COUNT, "the count is " + count + "; it must be from 0 to " + most);
    }
    return (int) (count * itemBytes);
  }

  private static MemorySegment room(byte[] packed, int position, Region items) {
    int length = Errors.given(MpiError.ERR_BUFFER, "array of packed bytes", packed).length;
    long bytes = items.buffer().byteSize();
    if (position < 0 || bytes > length - position) {
      throw new MpiError(
          position < 0 ? MpiError.ERR_ARG : MpiError.ERR_TRUNCATE,
          "%d bytes at position %d are outside this array of %d"
              .formatted(bytes, position, length));
    }
    return MemorySegment.ofArray(packed).asSlice(position, bytes);
  }
}
