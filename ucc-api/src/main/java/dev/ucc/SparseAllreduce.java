package dev.ucc;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Gathers the ranks' indices, and then reduces the rows of their union as one dense buffer. So the
 * numbers are those of an allreduce of the whole table.
 */
final class SparseAllreduce {
  private SparseAllreduce() {}

  static SparseRows run(Team team, SparseRows own, ReduceOp op) {
    DataType type = Nulls.given(own, "allreduce: the rows").values().type();
    Nulls.given(op, "allreduce: the operator");
    if (!(op.equals(ReduceOp.SUM) || op.equals(ReduceOp.AVG)) || !op.supports(type)) {
      throw new IllegalArgumentException(
          "allreduce: sparse rows take the sum or the average of numbers, not %s of %s"
              .formatted(op, type));
    }
    long[] union = union(team, own.indices());
    long count = (long) union.length * own.width();
    MemorySegment memory = Arena.ofAuto().allocate(count * type.byteSize(), Long.BYTES);
    SparseRows all = new SparseRows(union, Buffer.of(memory, type), own.width());
    BitSet filled = new BitSet();
    for (int i = 0; i < own.indices().length; i++) {
      int position = Arrays.binarySearch(union, own.indices()[i]);
      if (position < 0) {
        continue; // This is a managed team's member that heals, or its step has failed.
      }
      if (filled.get(position)) {
        all.row(position).reduceFrom(own.row(i), ReduceOp.SUM);
      } else {
        all.row(position).copyFrom(own.row(i));
        filled.set(position);
      }
    }
    team.allreduce(all.values(), op);
    return all;
  }

  private static long[] union(Team team, long[] own) {
    List<byte[]> gathered =
        team.allgatherBytes(MemorySegment.ofArray(distinct(own.clone())).toArray(JAVA_BYTE));
    long bytes = 0;
    for (byte[] indices : gathered) {
      bytes += indices.length;
    }
    long[] all = new long[Math.toIntExact(bytes / Long.BYTES)];
    long offset = 0;
    for (byte[] indices : gathered) {
      MemorySegment.copy(indices, 0, MemorySegment.ofArray(all), JAVA_BYTE, offset, indices.length);
      offset += indices.length;
    }
    return distinct(all);
  }

  private static long[] distinct(long[] indices) {
    Arrays.sort(indices);
    int kept = 0;
    for (long index : indices) {
      if (kept == 0 || indices[kept - 1] != index) {
        indices[kept++] = index;
      }
    }
    return Arrays.copyOf(indices, kept);
  }
}
