package dev.ucc.cuda;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.tl.nccl.driver.Handles;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import org.junit.jupiter.api.Test;

final class CudaTest {
  @Test
  void aBufferStartsAtThePointersOffset() {
    Buffer buffer = Cuda.buffer(Handles.pointer(0x7000).withByteOffset(16), DataType.INT32, 3);
    assertEquals(MemoryType.CUDA, buffer.memoryType());
    assertEquals(0x7010, buffer.address());
    assertEquals(3, buffer.count());
  }

  @Test
  void aPointerWithoutDeviceMemoryIsRefused() {
    for (Pointer pointer :
        new Pointer[] {null, new CUdeviceptr(), Pointer.to(new int[4]).withByteOffset(4)}) {
      assertThrows(IllegalArgumentException.class, () -> Cuda.buffer(pointer, DataType.INT32, 1));
    }
  }

  @Test
  void aStreamKeepsItsHandle() {
    assertEquals(0x5500, Cuda.stream(Handles.stream(0x5500)).handle());
    assertEquals(0, Cuda.stream(new CUstream()).handle());
  }
}
