package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Averages in bfloat16. What a rank's rounding has lost is added to its next contribution. */
final class Bfloat16Bucket extends Bucket {
  private final DeviceCopier copier;
  private final Reals exact;
  private final Reals rest;
  private final Buffer wire;
  private final MemorySegment lost;

  /** Takes two sets of blocks to work in. */
  Bfloat16Bucket(List<Tensor> tensors, long count, DeviceCopier copier, Reals exact, Reals rest) {
    super(tensors);
    this.copier = copier;
    this.exact = exact;
    this.rest = rest;
    wire = Reals.allocate(DataType.BFLOAT16, count);
    lost = Reals.allocate(DataType.FLOAT32, count).segment();
  }

  @Override
  Collective call() {
    return Collective.allreduce(wire, ReduceOp.AVG);
  }

  @Override
  void weigh(double weight) {
    if (weight == 0) {
      wire.segment().fill((byte) 0);
      return;
    }
    long base = 0;
    for (Buffer buffer : buffers) {
      MemorySegment memory = copier.read(buffer);
      for (long start = 0; start < buffer.count(); start += Reals.BLOCK) {
        int length = Reals.length(start, buffer.count());
        exact.read(memory, buffer.type(), start, length);
        round(weight, base + start, length);
      }
      base += buffer.count();
    }
  }

  private void round(double weight, long start, int length) {
    rest.read(lost, DataType.FLOAT32, start, length);
    for (int i = 0; i < length; i++) {
      exact.values[i] = exact.values[i] * weight + rest.values[i];
    }
    exact.write(wire.segment(), DataType.BFLOAT16, start, length);
    rest.read(wire.segment(), DataType.BFLOAT16, start, length);
    for (int i = 0; i < length; i++) {
      double error = exact.values[i] - rest.values[i];
      // A program may skip a step that overflowed, which must then not spoil the later ones.
      rest.values[i] = Double.isFinite(error) ? error : 0;
    }
    rest.write(lost, DataType.FLOAT32, start, length);
  }

  @Override
  void store() {
    long base = 0;
    for (Buffer buffer : buffers) {
      MemorySegment memory = copier.read(buffer);
      for (long start = 0; start < buffer.count(); start += Reals.BLOCK) {
        int length = Reals.length(start, buffer.count());
        exact.read(wire.segment(), DataType.BFLOAT16, base + start, length);
        exact.write(memory, buffer.type(), start, length);
      }
      copier.write(buffer, memory);
      base += buffer.count();
    }
  }
}
