package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.DeviceStream;
import dev.ucc.MemoryType;
import dev.ucc.UccException;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.Handles;
import java.io.IOException;
import jcuda.Pointer;
import jcuda.driver.CUstream;
import jcuda.runtime.cudaStream_t;
import org.jspecify.annotations.Nullable;

/**
 * Turns JCuda's pointers and streams into what collectives take. For another framework's raw
 * addresses and handles, see {@link Buffer#ofDevice} and {@link DeviceStream#of}.
 */
public final class Cuda {
  private Cuda() {}

  /**
   * Loads JCuda's driver API and calls {@code cuInit}. Call this before JCuda's first use: JCuda's
   * own loading can crash JVMs that start together on one host.
   *
   * @throws UccException if there is no usable driver, with what is missing
   */
  public static void init() {
    try {
      Driver.init();
    } catch (IOException e) {
      throw new UccException("cannot use CUDA: " + e.getMessage(), e);
    }
  }

  /**
   * Views so many elements of device memory, from the pointer's byte offset on.
   *
   * @param pointer a {@code CUdeviceptr}, or a pointer that the runtime API allocated
   * @throws IllegalArgumentException if the pointer is to a Java array, or was never allocated
   */
  public static Buffer buffer(Pointer pointer, DataType type, long count) {
    long address = Handles.address(given(pointer, "Cuda.buffer: the pointer"));
    if (address == 0 && count > 0) {
      throw new IllegalArgumentException(
          "Cuda.buffer: the pointer has no device memory; allocate it, or view an array with Buffer.of");
    }
    return Buffer.ofDevice(MemoryType.CUDA, address, type, count, pointer);
  }

  /** Names a stream of the driver API. A new {@code CUstream()} is the default stream. */
  public static DeviceStream stream(CUstream stream) {
    return DeviceStream.of(MemoryType.CUDA, Handles.of(given(stream, "Cuda.stream: the stream")));
  }

  /** Names a stream of the runtime API. */
  public static DeviceStream stream(cudaStream_t stream) {
    return DeviceStream.of(MemoryType.CUDA, Handles.of(given(stream, "Cuda.stream: the stream")));
  }

  static <T> T given(@Nullable T value, String what) {
    if (value == null) {
      throw new IllegalArgumentException(what + " is null");
    }
    return value;
  }
}
