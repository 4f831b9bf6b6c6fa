package dev.ucc.core.job;

import dev.ucc.Buffer;
import dev.ucc.MemoryType;
import dev.ucc.jit.NotInlined;
import dev.ucc.spi.DeviceMemory.Range;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** The checks that collectives and messages share. Each error starts with the operation. */
public final class Checks {
  /** Never runs, so it owns no arena. */
  private static final Thread STRANGER =
      Thread.ofPlatform()
          .name("ucc-unstarted")
          .inheritInheritableThreadLocals(false)
          .unstarted(() -> {});

  private Checks() {}

  public static IllegalArgumentException bad(Object operation, String problem) {
    return new IllegalArgumentException(operation + ": " + problem);
  }

  public static <T> T given(Object operation, @Nullable T value, String what) {
    if (value == null) {
      throw bad(operation, "the " + what + " is null");
    }
    return value;
  }

  public static void rank(Object operation, String what, int rank, int size) {
    if (rank < 0 || rank >= size) {
      throw bad(
          operation,
          "%s %d is outside this team of %d; it must be from 0 to %d"
              .formatted(what, rank, size, size - 1));
    }
  }

  @SuppressWarnings("ReferenceEquality") // The constant is the only object of its name.
  public static boolean isOnHost(Buffer buffer) {
    return buffer.memoryType() == MemoryType.HOST;
  }

  /** Returns whether two buffers share any memory. */
  public static boolean overlap(Buffer one, Buffer other) {
    if (!one.memoryType().equals(other.memoryType())) {
      return false;
    }
    return one.memoryType().equals(MemoryType.HOST)
        ? one.segment().asOverlappingSlice(other.segment()).isPresent()
        : overlap(
            new Range(one.address(), one.byteSize()), new Range(other.address(), other.byteSize()));
  }

  public static boolean overlap(Range one, Range other) {
    return Math.max(one.address(), other.address())
        < Math.min(one.address() + one.bytes(), other.address() + other.bytes());
  }

  public static void writable(Object operation, MemorySegment memory) {
    if (memory.isReadOnly()) {
      throw bad(operation, "the destination is read-only; it must be writable");
    }
  }

  /** Checks a message's buffer, and returns whether only this thread may touch it. */
  @NotInlined
  public static boolean message(
      String operation, @Nullable Buffer buffer, boolean written, boolean posted) {
    Buffer checked = given(operation, buffer, "buffer");
    if (!isOnHost(checked)) {
      return false;
    }
    MemorySegment memory = checked.segment();
    if (written) {
      writable(operation, memory);
    }
    return memory.isNative() && access(operation, memory, posted);
  }

  /** Checks that this thread can use native memory, and returns whether no other can. */
  @NotInlined
  public static boolean access(Object operation, MemorySegment memory, boolean posted) {
    if (!memory.scope().isAlive()) {
      throw bad(operation, "a buffer's memory has been freed; its arena must be open");
    }
    if (memory.isAccessibleBy(STRANGER)) {
      return false;
    }
    if (posted) {
      throw bad(
          operation,
          "a posted call may run on any thread, but a buffer is confined to one;"
              + " allocate it from Arena.ofShared(), or make a blocking call");
    }
    if (!memory.isAccessibleBy(Thread.currentThread())) {
      throw bad(operation, "a buffer is confined to another thread; use Arena.ofShared()");
    }
    return true;
  }
}
