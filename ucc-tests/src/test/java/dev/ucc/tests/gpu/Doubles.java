package dev.ucc.tests.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Watches and steers the doubles of libcuda and libnccl. On real GPUs each method makes the test
 * stand aside, so call one before starting ranks.
 *
 * <p>There are four devices. Devices 0 and 1 can be peers, and so can 2 and 3.
 */
@SuppressWarnings("restricted")
final class Doubles {
  /** Stands for every device. */
  static final int ANY = -1;

  private static final List<String> KNOBS =
      List.of(
          "ignoreWaits", // cuStreamWaitEvent does nothing.
          "alwaysReady", // A query of an event or a stream succeeds at once.
          "noPeerAccess",
          "ring", // Each device is a peer of the next and the one before, and of no other.
          "oneKernel", // A device runs NCCL's kernels one at a time, in the order of launching.
          "plugin", // Init loads a library that takes SIGSEGV: 1 as UCX does, 2 whatever is set.
          "failConnect", // A communicator's first call ends with this result.
          "hangConnect", // It stays in progress.
          "maxPitch", // Lowers the device's limit.
          "poolMemory", // Pointers' attributes name no context, as for cuMemAllocAsync.
          "version", // NCCL's.
          "failInit", // A communicator's init ends with this result.
          "hangInit", // It stays in progress while this is set.
          "hangLaunch", // So does a NCCL call.
          "hangKernels",
          "hideProgress", // ncclCommGetAsyncError says success in place of "in progress".
          "asyncError"); // A ready communicator fails with this result.

  /** Loading them by path makes their sonames known, so JCuda and the transport find them too. */
  private static final class Loaded {
    static final SymbolLookup CUDA =
        SymbolLookup.libraryLookup(DoublesBuild.cuda(), Arena.global());
    static final MethodHandle COUNT = bind("count", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    static final MethodHandle SET =
        bind("set", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG));
    static final MethodHandle RESET = bind("reset", FunctionDescriptor.ofVoid());
    static final MethodHandle MISUSES = bind("take_misuses", FunctionDescriptor.of(ADDRESS));

    static {
      SymbolLookup.libraryLookup(DoublesBuild.nccl(), Arena.global());
    }

    private static MethodHandle bind(String name, FunctionDescriptor type) {
      return Linker.nativeLinker().downcallHandle(CUDA.findOrThrow("double_" + name), type);
    }
  }

  private interface Use {
    Object with(Arena arena) throws Throwable;
  }

  private Doubles() {}

  /** Makes the test stand aside on real GPUs. */
  static void assume() {
    assumeFalse(Gpus.areReal(), "it needs the doubles' counters or injections");
  }

  /** Returns how often a function has been called. Leave out a {@code _v2}. */
  static long calls(String function) {
    return count(known(function));
  }

  /** Returns how many events, streams, allocations and communicators were ever made. */
  static long created() {
    return count("created");
  }

  /** Returns how many events were ever made with timing. */
  static long timedEvents() {
    return count("timedEvents");
  }

  /** Returns how many copies between two devices were made without peer access. */
  static long copiesThroughHost() {
    return count("copiesThroughHost");
  }

  /** Returns how often a plugin has taken SIGSEGV. */
  static long foreignHandlers() {
    return count("foreignHandlers");
  }

  /** Returns how many of the JVM's faults have reached a plugin. */
  static long foreignFaults() {
    return count("foreignFaults");
  }

  static long pinnedBytes() {
    return count("pinnedBytes");
  }

  /** Returns how many resources of each kind exist now. */
  static Map<String, Long> live() {
    Map<String, Long> live = new TreeMap<>();
    for (String kind :
        List.of("contexts", "streams", "events", "allocations", "modules", "communicators")) {
      live.put(kind, count(kind));
    }
    return live;
  }

  /** Has a function return an error while a device is current, or is its communicator's. */
  static void fail(String function, int device, int code) {
    put(known(function), device, code);
  }

  static void set(String knob, int device, long value) {
    if (!KNOBS.contains(knob)) {
      throw new IllegalArgumentException(knob + " is not among " + KNOBS);
    }
    put(knob, device, value);
  }

  /** Undoes every {@link #fail} and {@link #set}. */
  static void reset() {
    use(_ -> Loaded.RESET.invoke());
  }

  /** Returns the misuses since the last call, one a line. */
  static String takeMisuses() {
    return ((MemorySegment) use(_ -> Loaded.MISUSES.invoke()))
        .reinterpret(Integer.MAX_VALUE)
        .getString(0);
  }

  /** A misspelt function would count as never called. */
  private static String known(String function) {
    assume();
    SymbolLookup both = SymbolLookup.libraryLookup(DoublesBuild.nccl(), Arena.global());
    if (both.find(function).or(() -> both.find(function + "_v2")).isEmpty()) {
      throw new IllegalArgumentException("the doubles have no function " + function);
    }
    return function;
  }

  private static long count(String name) {
    return (Long) use(arena -> Loaded.COUNT.invoke(arena.allocateFrom(name)));
  }

  private static void put(String name, int device, long value) {
    use(arena -> Loaded.SET.invoke(arena.allocateFrom(name), device, value));
  }

  private static Object use(Use use) {
    assume();
    try (Arena arena = Arena.ofConfined()) {
      return use.with(arena);
    } catch (Throwable e) {
      throw new AssertionError("cannot reach the doubles", e);
    }
  }
}
