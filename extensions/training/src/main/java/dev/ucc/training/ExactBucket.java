package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Averages in the tensors' own type: a large one where it lies, and small ones packed. */
final class ExactBucket extends Bucket {
  private final DeviceCopier copier;
  private final Reals reals;

  ExactBucket(List<Tensor> tensors, DeviceCopier copier, Reals reals) {
    super(tensors);
    this.copier = copier;
    this.reals = reals;
  }

  @Override
  Collective call() {
    if (buffers.length == 1) {
      return copier.ordered(Collective.allreduce(buffers[0], ReduceOp.AVG), buffers[0]);
    }
    Buffer packed =
        Reals.allocate(buffers[0].type(), Arrays.stream(buffers).mapToLong(Buffer::count).sum());
    return Collective.allreduce(packed, ReduceOp.AVG).withParts(List.of(buffers));
  }

  @Override
  void weigh(double weight) {
    for (int i = 0; weight != 1 && i < buffers.length; i++) {
      MemorySegment memory = copier.read(buffers[i]);
      reals.scale(memory, buffers[i].type(), weight);
      copier.write(buffers[i], memory);
    }
  }
}
