package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/**
 * Runs a program's function for the core. Items travel packed, each as one element so that no piece
 * splits one, and the function sees them laid out as their datatype says.
 */
record UserCombiner(Operator function, MpiType type) implements ReduceOp.Combiner {
  private static final int MOST_BYTES = Integer.MAX_VALUE - 8;

  /** Returns the core's type for one packed item. */
  static DataType item(MpiType type) {
    TypeMap map = type.map;
    if (map.size > MOST_BYTES || map.end > MOST_BYTES) {
      throw new MpiError(
          MpiError.ERR_TYPE,
          "an item of " + type + " is too large for a user's function: over 2 GiB");
    }
    return DataType.of("mpi_" + type.content.wire() + "_item", (int) Math.max(1, map.size));
  }

  @Override
  public void combine(Buffer left, Buffer right) {
    TypeMap map = type.map;
    long step = map.extent <= 0 ? 1 : Math.max(1, (MOST_BYTES - map.end) / map.extent);
    for (long done = 0; done < right.count(); done += step) {
      int count = (int) Math.min(step, right.count() - done);
      combine(left.slice(done, count).segment(), right.slice(done, count).segment(), count);
    }
  }

  private void combine(MemorySegment in, MemorySegment inOut, int count) {
    Part items = type.map.items(0, count);
    ByteBuffer result = spread(inOut, items);
    MemorySegment whole = MemorySegment.ofBuffer(result);
    function.combine(spread(in, items), result, count, type);
    new Packer(whole, null, inOut, true).copy(List.of(items), 0);
  }

  private static ByteBuffer spread(MemorySegment packed, Part items) {
    long extents = items.count() * items.stride();
    long bytes = Math.max(items.end(), extents <= MOST_BYTES ? extents : 0);
    ByteBuffer buffer = ByteBuffer.allocate((int) bytes).order(ByteOrder.nativeOrder());
    new Packer(MemorySegment.ofBuffer(buffer), null, packed, false).copy(List.of(items), 0);
    return buffer;
  }
}
