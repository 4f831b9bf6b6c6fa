package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.util.ArrayList;
import java.util.List;

/**
 * Device memory that calls use one after another, in the order that an event gives them. Hold the
 * owner's lock from {@link #awaitRelease} to {@link #release}.
 */
final class DeviceScratch {
  /** What is longer goes through it in pieces. */
  static final long PIECE_BYTES = 64 << 20;

  private static final long SMALLEST_BYTES = 64 << 10;

  private final DeviceContext end;

  /** The last is the largest. The others are kept, since freeing waits for the device. */
  private final List<Long> blocks = new ArrayList<>();

  private long bytes;
  private long released;
  private boolean used;

  DeviceScratch(DeviceContext end) {
    this.end = end;
  }

  /** Returns room for so many elements. */
  Buffer reserve(DataType type, long count) throws DriverException {
    long wanted = count * type.byteSize();
    if (released == 0) {
      released = end.createEvent();
    }
    if (wanted > bytes) {
      long size = Long.highestOneBit(Math.max(SMALLEST_BYTES, wanted) - 1) << 1;
      try (var _ = Driver.enter(end.context())) {
        blocks.add(Driver.allocate(size));
      }
      bytes = size;
    }
    return Buffer.ofDevice(MemoryType.CUDA, blocks.getLast(), type, count);
  }

  /** Puts a stream's later work after the last use. */
  void awaitRelease(DeviceContext of, long stream) throws DriverException {
    if (used) {
      of.makeWait(stream, released);
    }
  }

  /** Says that the use ends with the work that is now on a stream of the memory's context. */
  void release(long stream) throws DriverException {
    end.record(released, stream);
    used = true;
  }

  /** Waits for the last use, and frees the memory. */
  void close() throws DriverException {
    try (var _ = Driver.enter(end.context())) {
      if (used) {
        Driver.await(released);
      }
      for (long block : blocks) {
        Driver.free(block);
      }
    } finally {
      end.destroyEvent(released);
    }
  }
}
