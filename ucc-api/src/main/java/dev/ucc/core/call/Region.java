package dev.ucc.core.call;

import dev.ucc.Blocks;
import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.spi.DeviceMemory;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A call's source or destination, divided into a block for each rank. Offsets are in bytes. */
public final class Region {
  private final String name;
  private @Nullable MemorySegment memory;
  private @Nullable Buffer onDevice;
  private @Nullable Blocks blocks;
  private int elementBytes;
  private long count;
  private long blockCount;
  private long strideBytes;

  Region(String name) {
    this.name = name;
  }

  /** Lets go of the buffer, and leaves the region unused. */
  void clear() {
    memory = null;
    onDevice = null;
    blocks = null;
    count = 0;
    blockCount = 0;
    strideBytes = 0;
  }

  void bind(
      CollectiveKind kind, Form.Side side, Buffer buffer, @Nullable Blocks variable, int size) {
    if (buffer.memoryType().equals(MemoryType.HOST)) {
      memory = buffer.segment();
    } else {
      memory = MemorySegment.NULL;
      onDevice = buffer;
    }
    elementBytes = buffer.type().byteSize();
    count = buffer.count();
    blockCount = count;
    if (side.isEven()) {
      blockCount = count / size;
      strideBytes = blockCount * elementBytes;
    } else if (side.isVariable()) {
      blocks = checked(kind, Checks.given(kind, variable, name + "'s array of counts"), size);
    }
  }

  private Blocks checked(CollectiveKind kind, Blocks given, int size) {
    if (given.size() != size) {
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

  boolean isUsed() {
    return memory != null;
  }

  boolean isVariable() {
    return blocks != null;
  }

  boolean isDivided() {
    return blocks != null || strideBytes != 0;
  }

  /** Returns the elements of the whole buffer. */
  long count() {
    return count;
  }

  long count(int rank) {
    return blocks == null ? blockCount : blocks.count(rank);
  }

  boolean isOnDevice() {
    return onDevice != null;
  }

  public long address() {
    return onDevice == null ? memory().address() : onDevice.address();
  }

  /** Returns all of the buffer, which must be on a device. */
  public DeviceMemory.Range range() {
    return new DeviceMemory.Range(address(), count * elementBytes);
  }

  /** Returns the memory, which is empty if it is on a device. */
  public MemorySegment memory() {
    return memory == null ? MemorySegment.NULL : memory;
  }

  public long offset(int rank) {
    if (blocks == null) {
      return rank * strideBytes;
    }
    return Math.min(blocks.displacement(rank), count) * elementBytes;
  }

  public long bytes(int rank) {
    return count(rank) * elementBytes;
  }
}
