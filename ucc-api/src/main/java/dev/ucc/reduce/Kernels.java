package dev.ucc.reduce;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The generated vector kernels of one operation, which work on segments where they lie: one for
 * each mix of native memory and arrays, since C2 makes fast code only for a segment whose class it
 * knows.
 *
 * <p>They are called through method handles that are not constants. That keeps C2 from inlining a
 * kernel into a large caller, where it could run out of budget and allocate every vector.
 *
 * <p>Call with the progress lock held.
 */
final class Kernels {
  /** A vector kernel takes multiples of this, which is a multiple of {@link Vectors#BYTES}. */
  static final int VECTOR_BYTES = 64;

  /** The endings of kernels' names, by {@link #find}'s index: H for an array, N for native. */
  private static final List<String> MEMORY =
      List.of("NNN", "NNH", "NHN", "NHH", "HNN", "HNH", "HHN", "HHH");

  record Kernel(MethodHandle handle, KernelWarmUp trial) {}

  private final KernelType lane;

  private final String name;
  private final boolean binary;
  private final Workspace workspace;
  private final Class<? extends MemorySegment> array;
  private final @Nullable Kernel[] byMemory = new Kernel[MEMORY.size()];
  private long coldBytes;
  private boolean linked;

  private Kernels(KernelType lane, String name, boolean binary, Workspace workspace) {
    this.lane = lane;

    this.name = name;
    this.binary = binary;
    this.workspace = workspace;
    this.array = lane.array();
    this.coldBytes = workspace.warmUpBytes();
    this.linked = !workspace.hasVectorApi();
  }

  static Kernels vectorCombination(KernelType lane, String op, Workspace workspace) {
    return new Kernels(lane, op, true, workspace);
  }

  static Kernels vectorConversion(KernelType lane, String name, Workspace workspace) {
    return new Kernels(lane, name, false, workspace);
  }

  /**
   * Returns the kernel for such memory, if there is one; a conversion names its input twice. None
   * is loaded before enough work has passed here to suggest that loading and compiling it will pay.
   */
  @Nullable Kernel find(MemorySegment left, MemorySegment right, MemorySegment out, long bytes) {
    if (!linked && !warmUp(bytes)) {
      return null;
    }
    int memory = (kind(left) << 2) | (kind(right) << 1) | kind(out);
    return memory < 0 ? null : byMemory[memory];
  }

  /** Returns what a kernel threw, for the caller to throw in turn. */
  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return (RuntimeException) thrown;
  }

  /** Returns 0 for native memory, 1 for the lane's array and -1 for any other. */
  private int kind(MemorySegment segment) {
    if (Segments.isNative(segment)) {
      return 0;
    }
    return segment.getClass().equals(array) ? 1 : -1;
  }

  private boolean warmUp(long bytes) {
    // Calls too short for a probe would never bring a vector kernel through its trial.
    if (bytes >= KernelWarmUp.PROBE_BYTES) {
      coldBytes -= bytes;
    }
    if (coldBytes <= 0) {
      link();
    }
    return linked;
  }

  private void link() {
    linked = true;
    if (!Vectors.inHardware()) {
      return;
    }
    Class<?> holder = lane.vectorKernels();
    Class<?> segment = MemorySegment.class;
    MethodType signature =
        MethodType.methodType(void.class, segment, long.class, segment, long.class)
            .appendParameterTypes(
                binary
                    ? new Class<?>[] {segment, long.class, long.class}
                    : new Class<?>[] {long.class, int.class});
    for (int memory = 0; memory < byMemory.length; memory++) {
      String ending = MEMORY.get(memory).substring(binary ? 0 : 1);
      try {
        MethodHandle handle = MethodHandles.lookup().findStatic(holder, name + ending, signature);
        byMemory[memory] = new Kernel(handle, workspace.newTrial());
      } catch (NoSuchMethodException _) {
        // The templates leave the rarer cases to the array kernels.
      } catch (IllegalAccessException e) {
        throw new AssertionError(e);
      }
    }
  }
}
