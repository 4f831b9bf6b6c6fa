package dev.ucc.core.message;

import dev.ucc.core.link.Transfer;
import dev.ucc.spi.DeviceCall;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Carries a message between a device and its transfer, one chunk of host memory at a time. */
final class Shuttle {
  private static final long CHUNK_BYTES = 1 << 20;

  private final DeviceCall device;
  private final boolean outward;
  private long address;
  private long left;
  private long chunkBytes;
  private MemorySegment host = MemorySegment.NULL;
  private @Nullable MemorySegment local;

  /** Whether the current chunk is the transfer's to read or fill, and not the device's. */
  private boolean lent;

  Shuttle(DeviceCall device, long address, boolean outward) {
    this.device = device;
    this.address = address;
    this.outward = outward;
  }

  /** Starts to carry so many bytes: over the transfer's link, or to or from local host memory. */
  void begin(long bytes, @Nullable MemorySegment otherEnd) {
    left = bytes;
    local = otherEnd;
  }

  /** Takes a step, and returns whether all bytes have reached the link or the device. */
  boolean step(Transfer transfer) throws IOException {
    if (lent) {
      if (local != null) {
        transfer.moveLocally(local, outward);
      }
      if (transfer.room() > 0) {
        return false;
      }
      lent = false;
      if (!outward) {
        device.copyToDevice(0, address, chunkBytes);
      }
      address += chunkBytes;
      left -= chunkBytes;
      chunkBytes = 0;
    }
    if (!device.isIdle()) {
      return false;
    } else if (left == 0) {
      return local != null || transfer.isDone();
    }
    if (chunkBytes == 0) {
      chunkBytes = Math.min(left, CHUNK_BYTES);
      host = device.staging(chunkBytes);
      if (outward) {
        device.copyToHost(address, 0, chunkBytes);
        return false;
      }
    }
    transfer.through(host, chunkBytes);
    lent = true;
    return false;
  }

  void close() {
    device.close();
  }
}
