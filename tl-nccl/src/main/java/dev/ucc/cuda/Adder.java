package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Kernel;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Sums buffers in one context. It gathers a piece of each input into scratch memory, where one
 * kernel adds them, so the result does not depend on where the inputs lie. Thread-safe.
 */
final class Adder {
  /** Queues copies to the target, fenced both ways. */
  interface Gather {
    void queue(List<MatrixCopy> copies) throws DriverException;
  }

  /** Pieces start a multiple of this many elements apart, as a GPU reads them fastest. */
  private static final long ALIGNMENT = 32;

  private final DeviceContext target;
  private final DeviceScratch scratch;
  private final Map<SumKernel, Kernel> kernels = new EnumMap<>(SumKernel.class);

  Adder(DeviceContext target) {
    this.target = target;
    scratch = new DeviceScratch(target);
  }

  /** Queues the sum on a stream of the target. The buffers have been checked, and are not empty. */
  synchronized void sum(List<Buffer> inputs, Buffer output, long stream, Gather gather)
      throws DriverException {
    SumKernel kind = SumKernel.forOutput(output);
    Kernel kernel = kernel(kind);
    int size = output.type().byteSize();
    long most = Math.max(1, DeviceScratch.PIECE_BYTES / inputs.size() / size / ALIGNMENT);
    long stride = ALIGNMENT * Math.min(most, Math.ceilDiv(output.count(), ALIGNMENT));
    Buffer room = scratch.reserve(output.type(), stride * inputs.size());
    scratch.awaitRelease(target, stream);
    try {
      for (long first = 0; first < output.count(); first += stride) {
        Buffer piece = output.slice(first, Math.min(stride, output.count() - first));
        List<MatrixCopy> copies = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
          copies.add(
              new MatrixCopy(
                  i,
                  row(inputs.get(i), first, piece.count()),
                  row(room, i * stride, piece.count())));
        }
        gather.queue(copies);
        try (var _ = Driver.enter(target.context())) {
          kernel.launch(
              piece.byteSize() / kind.elementBytes,
              stream,
              piece.address(),
              piece.byteSize(),
              room.address(),
              stride * size,
              room.address() + room.byteSize());
        }
      }
    } finally {
      scratch.release(stream);
    }
  }

  private static DeviceMatrix row(Buffer buffer, long first, long count) {
    return DeviceMatrix.of(buffer.slice(first, count), 1, count);
  }

  private Kernel kernel(SumKernel kind) throws DriverException {
    Kernel kernel = kernels.get(kind);
    if (kernel == null) {
      String ptx = kind.ptx();
      try (var _ = Driver.enter(target.context())) {
        kernel = new Kernel(ptx, SumKernel.ENTRY);
      }
      kernels.put(kind, kernel);
    }
    return kernel;
  }

  /** Waits for the last sum, and frees all. */
  synchronized void close() throws DriverException {
    scratch.close();
    try (var _ = Driver.enter(target.context())) {
      for (Kernel kernel : kernels.values()) {
        kernel.unload();
      }
    }
  }
}
