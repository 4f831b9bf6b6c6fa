package dev.ucc.tl.nccl.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jcuda.Pointer;
import jcuda.driver.CUmemorytype;
import jcuda.driver.CUpointer_attribute;
import jcuda.driver.JCudaDriver;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an address lies, in one call of the driver. Answers are not kept, since an address
 * may be freed and come back on another device. One thread at a time may use it.
 */
public final class Locator {
  private static final int[] ATTRIBUTES = {
    CUpointer_attribute.CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
    CUpointer_attribute.CU_POINTER_ATTRIBUTE_CONTEXT,
    CUpointer_attribute.CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
    CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
    CUpointer_attribute.CU_POINTER_ATTRIBUTE_RANGE_SIZE
  };

  /**
   * The allocation that holds an address.
   *
   * @param context 0 for memory of no context: that of a pool, or mapped by {@code cuMemMap}
   */
  public record Allocation(long context, int device, long start, long bytes) {
    /** Returns whether a range lies within it. */
    public boolean holds(long address, long length) {
      return address >= start && length <= bytes - (address - start);
    }
  }

  /** A word for each answer, and then the table of their addresses that the driver takes. */
  private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 2L * ATTRIBUTES.length);

  private final MemorySegment answers = words.asSlice(0, words.byteSize() / 2);
  private final Pointer table = Handles.pointer(words.address() + answers.byteSize());

  /** Creates one. */
  public Locator() {
    for (int i = 0; i < ATTRIBUTES.length; i++) {
      words.setAtIndex(JAVA_LONG, ATTRIBUTES.length + i, words.address() + (long) i * Long.BYTES);
    }
  }

  /**
   * Returns the allocation that holds a range.
   *
   * @param what names the range in an error, such as "the source"
   * @throws IllegalArgumentException if it is not all device memory
   */
  public Allocation locate(String what, long address, long bytes) throws DriverException {
    Allocation found = find(address);
    if (found == null) {
      throw new IllegalArgumentException(
          "%s at 0x%x is not the memory of a CUDA device, or was freed".formatted(what, address));
    }
    // Mapped memory may go on in the next reserved range.
    if (found.holds(address, bytes)
        || (found.context() == 0 && find(address + bytes - 1) != null)) {
      return found;
    }
    throw new IllegalArgumentException(
        "%s has %d bytes at 0x%x, but its allocation ends after %d"
            .formatted(what, bytes, address, found.start() + found.bytes() - address));
  }

  /** Returns the allocation that holds an address, or null if that is not on a device. */
  public @Nullable Allocation find(long address) throws DriverException {
    answers.fill((byte) 0);
    Driver.check(
        "cuPointerGetAttributes",
        () ->
            JCudaDriver.cuPointerGetAttributes(
                ATTRIBUTES.length, ATTRIBUTES, table, Handles.pointer(address)));
    if (answers.get(JAVA_INT, 0) != CUmemorytype.CU_MEMORYTYPE_DEVICE) {
      return null;
    }
    return new Allocation(
        answers.get(JAVA_LONG, 8),
        answers.get(JAVA_INT, 16),
        answers.get(JAVA_LONG, 24),
        answers.get(JAVA_LONG, 32));
  }
}
