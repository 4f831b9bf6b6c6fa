package dev.ucc.djl;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.index.NDIndex;
import ai.djl.nn.Parameter;
import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.training.Tensor;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A parameter's value or gradient as a buffer: PyTorch's own memory if that is contiguous and on
 * the host, and otherwise a copy.
 */
final class ArrayTensor implements Tensor {
  private final Parameter parameter;
  private final boolean isGradient;
  private final Runnable onCopy;
  private final DataType type;

  /** The array that {@link #buffer} last saw. A gradient's handle is this object's to close. */
  private @Nullable NDArray array;

  private @Nullable Buffer view;
  private @Nullable ByteBuffer copy;
  private @Nullable Buffer copyView;

  /** Takes what to do when a copy is first needed. */
  ArrayTensor(String name, Parameter parameter, boolean isGradient, Runnable onCopy) {
    this.parameter = parameter;
    this.isGradient = isGradient;
    this.onCopy = onCopy;
    NDArray value = parameter.getArray();
    type =
        switch (value.getDataType()) {
          case FLOAT32 -> DataType.FLOAT32;
          case FLOAT64 -> DataType.FLOAT64;
          case FLOAT16 -> DataType.FLOAT16;
          case BFLOAT16 -> DataType.BFLOAT16;
          default -> DataType.of(value.getDataType().name(), value.getDataType().getNumOfBytes());
        };
    if (value.size() * type.byteSize() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(name + " has 2 GiB or more, which DJL cannot hand over");
    }
  }

  @Override
  public Buffer buffer() {
    if (isGradient && array != null) {
      array.close();
    }
    NDArray now = isGradient ? parameter.getArray().getGradient() : parameter.getArray();
    array = now;
    if (copy == null && !now.getDevice().isGpu()) {
      MemorySegment memory = MemorySegment.ofBuffer(now.toByteBuffer(true));
      if (view != null && view.address() == memory.address()) {
        return view;
      } else if (MemorySegment.ofBuffer(now.toByteBuffer(true)).address() == memory.address()) {
        // DJL does not say whether it has copied, but two copies would have two addresses.
        view = Buffer.of(memory, type);
        return view;
      }
    }
    if (copy == null || copyView == null) {
      onCopy.run();
      copy = now.getManager().allocateDirect((int) now.size() * type.byteSize());
      copyView = Buffer.of(copy, type);
    }
    try (NDManager scope = now.getManager().newSubManager()) {
      copy.duplicate().put(untracked(now, scope).toByteBuffer());
    }
    return copyView;
  }

  @Override
  public void written() {
    if (copy == null || array == null) {
      return;
    }
    try (NDManager scope = array.getManager().newSubManager()) {
      NDArray contents =
          scope.create(copy.duplicate().order(copy.order()), array.getShape(), array.getDataType());
      untracked(array, scope).set(new NDIndex("..."), contents.toDevice(array.getDevice(), false));
    }
  }

  /** Returns the same memory, with no record of gradients, and with its temporaries in a scope. */
  private static NDArray untracked(NDArray array, NDManager scope) {
    NDArray same = array.stopGradient();
    same.attach(scope);
    return same;
  }

  void zero() {
    buffer().segment().fill((byte) 0);
    written();
  }
}
