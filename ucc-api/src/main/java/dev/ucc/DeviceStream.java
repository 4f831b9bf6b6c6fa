package dev.ucc;

/** A device's ordered queue of work, such as a CUDA stream. It stays its maker's to destroy. */
public interface DeviceStream {
  /** Names a stream by its driver's handle, such as a {@code CUstream} or {@code cudaStream_t}. */
  static DeviceStream of(MemoryType memoryType, long handle) {
    return new RawStream(memoryType, handle);
  }

  /** Returns the kind of device. */
  MemoryType memoryType();

  /** Returns the driver's handle. */
  long handle();
}
