package dev.ucc.tl.nccl;

import dev.ucc.tl.nccl.driver.Captures;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One CUDA context, with the events, the pinned memory and the stream that calls on it share.
 * Nothing is freed before the end: freeing pinned memory waits for the device, whose kernels may be
 * waiting for this very rank.
 */
final class CudaDevice {
  private static final long SMALLEST_BLOCK = 64 << 10;
  private static final long LARGEST_PINNED = 1 << 30;

  private final long context;
  private final int ordinal;
  private final boolean primary;
  private final List<MemorySegment> pinned = new ArrayList<>();
  private final List<MemorySegment> sparePinned = new ArrayList<>();
  private long[] spareEvents = new long[16];
  private int spareEventCount;
  private long copyStream;

  /** Keeps the context alive if it is a primary one. Any other is its maker's to keep. */
  CudaDevice(long context, int ordinal) throws DriverException {
    this.context = context;
    this.ordinal = ordinal;
    primary = Driver.retainIfPrimary(context, ordinal);
  }

  /** Returns the size to allocate, a power of two, so that few sizes serve all calls. */
  static long roundUp(long bytes) {
    return bytes <= SMALLEST_BLOCK ? SMALLEST_BLOCK : Long.highestOneBit(bytes - 1) << 1;
  }

  int ordinal() {
    return ordinal;
  }

  boolean isPrimary() {
    return primary;
  }

  Driver.Scope enter() throws DriverException {
    return Driver.enter(context);
  }

  /** Returns an event that stands for the work that is now on a stream. */
  long fence(long stream) throws DriverException {
    try (Driver.Scope _ = enter()) {
      Captures.refuse(stream);
      if (spareEventCount == 0) {
        giveBack(Driver.createEvent());
      }
      Driver.record(spareEvents[spareEventCount - 1], stream);
    }
    return spareEvents[--spareEventCount];
  }

  void giveBack(long event) {
    if (spareEventCount == spareEvents.length) {
      spareEvents = Arrays.copyOf(spareEvents, 2 * spareEventCount);
    }
    spareEvents[spareEventCount++] = event;
  }

  /** Returns the stream for copies, which never waits for another. The context must be current. */
  long copyStream() throws DriverException {
    if (copyStream == 0) {
      copyStream = Driver.createStream();
    }
    return copyStream;
  }

  /** Returns the smallest spare block of at least so many bytes, or a new one. */
  MemorySegment takePinned(long bytes) throws IOException {
    int best = -1;
    for (int i = 0; i < sparePinned.size(); i++) {
      long size = sparePinned.get(i).byteSize();
      if (size >= bytes && (best < 0 || size < sparePinned.get(best).byteSize())) {
        best = i;
      }
    }
    if (best >= 0) {
      return sparePinned.remove(best);
    } else if (bytes > LARGEST_PINNED) {
      throw new IOException("cannot stage " + bytes + " bytes at once; the most is 1 GiB");
    }
    try (Driver.Scope _ = enter()) {
      pinned.add(Driver.allocatePinned(roundUp(bytes)));
    }
    return pinned.getLast();
  }

  void giveBack(MemorySegment block) {
    sparePinned.add(block);
  }

  /** Frees everything. Every call has given back its event. */
  void close() throws DriverException {
    try (Driver.Scope _ = enter()) {
      while (spareEventCount > 0) {
        Driver.destroyEvent(spareEvents[--spareEventCount]);
      }
      if (copyStream != 0) {
        Driver.destroyStream(copyStream);
      }
      for (MemorySegment block : pinned) {
        Driver.freePinned(block);
      }
    } finally {
      if (primary) {
        Driver.releasePrimary(ordinal);
      }
    }
  }
}
