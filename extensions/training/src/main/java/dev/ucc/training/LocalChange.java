package dev.ucc.training;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A tensor that each rank changes by itself during a step. The ranks average their changes, and
 * apply the average to the value from which they all began.
 */
final class LocalChange {
  /** SGD with Nesterov's momentum, for which the average change is the gradient. */
  record OuterOptimizer(double rate, double momentum) {
    static final OuterOptimizer AVERAGE = new OuterOptimizer(1, 0);
  }

  /** The start minus the current value, and then the average of that. */
  final Buffer change;

  /** The optimizer's state, if it has a momentum. */
  final @Nullable Buffer velocity;

  private final Tensor tensor;
  private final OuterOptimizer optimizer;
  private final DeviceCopier copier;
  private final Reals first;
  private final Reals second;
  private final Buffer start;

  LocalChange(
      Tensor tensor, OuterOptimizer optimizer, DeviceCopier copier, Reals first, Reals second) {
    this.tensor = tensor;
    this.optimizer = optimizer;
    this.copier = copier;
    this.first = first;
    this.second = second;
    Buffer value = tensor.buffer();
    DataType wide = value.type().equals(DataType.FLOAT64) ? DataType.FLOAT64 : DataType.FLOAT32;
    start = Reals.allocate(value.type(), value.count());
    change = Reals.allocate(wide, value.count());
    velocity = optimizer.momentum() == 0 ? null : Reals.allocate(wide, value.count());
  }

  void remember() {
    start.segment().copyFrom(copier.read(tensor.buffer()));
  }

  /** Takes the change out of the tensor, which is then as it must be if the step fails. */
  void extract() {
    Buffer value = tensor.buffer();
    MemorySegment memory = copier.read(value);
    for (long from = 0; from < value.count(); from += Reals.BLOCK) {
      int length = Reals.length(from, value.count());
      first.read(start.segment(), start.type(), from, length);
      second.read(memory, value.type(), from, length);
      for (int i = 0; i < length; i++) {
        // An infinity that stays is no change.
        first.values[i] =
            first.values[i] == second.values[i] ? 0 : first.values[i] - second.values[i];
      }
      first.write(change.segment(), change.type(), from, length);
    }
    memory.copyFrom(start.segment());
    copier.write(value, memory);
    tensor.written();
  }

  /** Works on the tensor and not on the start, since healing may have replaced it meanwhile. */
  void apply() {
    Buffer value = tensor.buffer();
    MemorySegment memory = copier.read(value);
    for (long from = 0; from < value.count(); from += Reals.BLOCK) {
      int length = Reals.length(from, value.count());
      first.read(change.segment(), change.type(), from, length);
      if (velocity != null) {
        second.read(velocity.segment(), velocity.type(), from, length);
        for (int i = 0; i < length; i++) {
          second.values[i] = optimizer.momentum() * second.values[i] + first.values[i];
          first.values[i] += optimizer.momentum() * second.values[i];
        }
        second.write(velocity.segment(), velocity.type(), from, length);
      }
      second.read(memory, value.type(), from, length);
      for (int i = 0; i < length; i++) {
        second.values[i] -= optimizer.rate() * first.values[i];
      }
      second.write(memory, value.type(), from, length);
    }
    copier.write(value, memory);
    tensor.written();
  }
}
