package dev.ucc.core.collective;

import dev.ucc.Blocks;
import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.core.job.Checks;
import dev.ucc.spi.DeviceMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A call's source or destination, divided into a block for each rank. Offsets are in bytes. */
final class BufferSide {
  /** Empty if the region is unused, or on a device. */
  MemorySegment memory = MemorySegment.NULL;

  /** Whether the memory has an arena, which may be closed or confined. */
  boolean isNative;

  /** The elements of the whole buffer, and of a block unless the blocks differ. */
  long count;

  long blockCount;

  private final String name;
  private @Nullable Buffer onDevice;
  private @Nullable Blocks blocks;
  private int elementBytes;
  private long strideBytes;

  BufferSide(String name) {
    this.name = name;
  }

  /** Lets go of the buffer, and leaves the region unused. */
  void clear() {
    memory = MemorySegment.NULL;
    isNative = false;
    onDevice = null;
    blocks = null;
    count = 0;
    blockCount = 0;
    strideBytes = 0;
  }

  void bind(
      CollectiveKind kind,
      CollectiveForm.Side side,
      Buffer buffer,
      @Nullable Blocks variable,
      int size) {
    if (Checks.isOnHost(buffer)) {
      memory = buffer.segment();
      isNative = memory.isNative();
    } else {
      onDevice = buffer;
    }
    elementBytes = buffer.type().byteSize();
    count = buffer.count();
    blockCount = count;
    if (side.even) {
      blockCount = count / size;
      strideBytes = blockCount * elementBytes;
    } else if (side.variable) {
      blocks = checked(kind, variable, size);
    }
  }

  private Blocks checked(CollectiveKind kind, @Nullable Blocks given, int size) {
    if (given == null) {
      throw Checks.bad(kind, "the " + name + "'s array of counts is null");
    } else if (given.size() != size) {
      throw Checks.bad(
          kind, "the %s has %d counts; this team needs %d".formatted(name, given.size(), size));
    }
    for (int rank = 0; rank < size; rank++) {
      long length = given.count(rank);
      long start = given.displacement(rank);
      if (length < 0 || start < 0) {
        throw Checks.bad(
            kind,
            "rank %d's block of the %s has %d elements at %d; both must be 0 or more"
                .formatted(rank, name, length, start));
      } else if (length > 0 && length > count - start) {
        throw Checks.bad(
            kind,
            "rank %d's block, of %d elements at %d, is outside the %s of %d elements"
                .formatted(rank, length, start, name, count));
      }
    }
    return given;
  }

  boolean isVariable() {
    return blocks != null;
  }

  boolean isDivided() {
    return blocks != null || strideBytes != 0;
  }

  long count(int rank) {
    return blocks == null ? blockCount : blocks.count(rank);
  }

  boolean isOnDevice() {
    return onDevice != null;
  }

  long address() {
    return onDevice == null ? memory.address() : onDevice.address();
  }

  /** Returns the bytes of the whole buffer. */
  long byteSize() {
    return count * elementBytes;
  }

  /** Returns what its address counts from, or null for a read-only array, which the JDK hides. */
  @Nullable Object base() {
    if (onDevice != null) {
      return onDevice.memoryType();
    }
    return isNative ? MemoryType.HOST : memory.heapBase().orElse(null);
  }

  /** Returns whether the whole buffers share memory. */
  boolean overlaps(BufferSide other) {
    if (count == 0 || other.count == 0) {
      return false;
    } else if (onDevice != null && other.onDevice != null) {
      return Checks.overlap(onDevice, other.onDevice);
    }
    return memory.asOverlappingSlice(other.memory).isPresent();
  }

  /** Returns all of the buffer, which must be on a device. */
  DeviceMemory.Range range() {
    return new DeviceMemory.Range(address(), count * elementBytes);
  }

  long offset(int rank) {
    if (blocks == null) {
      return rank * strideBytes;
    }
    return Math.min(blocks.displacement(rank), count) * elementBytes;
  }

  long bytes(int rank) {
    return count(rank) * elementBytes;
  }
}
