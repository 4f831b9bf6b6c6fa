package dev.ucc.core.message;

import dev.ucc.MemoryType;
import dev.ucc.spi.DeviceCall;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/** Carries a message between a device and its transfer, one chunk of host memory at a time. */
final class DeviceChunks {
  private static final long CHUNK_BYTES = 1 << 20;

  final MemoryType type;
  final long address;
  private final DeviceCall device;
  private final boolean outward;

  /** The bytes before the current chunk, and its own. */
  private long start;

  private long chunkBytes;

  /** Whether the current chunk is the transfer's to read or fill, and not the device's. */
  private boolean lent;

  private MemorySegment host = MemorySegment.NULL;

  DeviceChunks(DeviceCall device, MemoryType type, long address, boolean outward) {
    this.type = type;
    this.device = device;
    this.address = address;
    this.outward = outward;
  }

  /** Takes a step, and returns whether all bytes have reached the link or the device. */
  boolean step(Transfer transfer) throws IOException {
    if (transfer.direct) {
      return transfer.done;
    } else if (lent) {
      if (transfer.room > 0 && !transfer.done) {
        return false;
      }
      lent = false;
      if (!outward) {
        device.copyToDevice(0, address + start, chunkBytes);
      }
      start += chunkBytes;
      chunkBytes = 0;
    }
    if (!device.isIdle()) {
      return false;
    } else if (transfer.done || start >= transfer.bytes) {
      return transfer.done;
    }
    if (chunkBytes == 0) {
      chunkBytes = Math.min(transfer.bytes - start, CHUNK_BYTES);
      host = device.staging(chunkBytes);
      if (outward) {
        device.copyToHost(address + start, 0, chunkBytes);
        return false;
      }
    }
    transfer.memory = host;
    transfer.offset = 0;
    transfer.room = chunkBytes;
    lent = true;
    return false;
  }

  /** Returns whether the work that came before the message is complete, or tells of an error. */
  boolean isIdle(Transfer.Owner owner) {
    try {
      return device.isIdle();
    } catch (IOException e) {
      owner.broke(e);
      return false;
    }
  }

  void close() {
    device.close();
  }
}
