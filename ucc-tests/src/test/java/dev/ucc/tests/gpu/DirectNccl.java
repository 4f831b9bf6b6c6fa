package dev.ucc.tests.gpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.UccException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * The baseline: a float32 sum as a program without UCC would make it, followed by a wait for the
 * stream. It shares no code with the transport.
 */
@SuppressWarnings("restricted")
final class DirectNccl implements AutoCloseable {
  private static final MemoryLayout ID =
      MemoryLayout.structLayout(MemoryLayout.sequenceLayout(128, JAVA_BYTE));
  private static final int FLOAT32 = 7;
  private static final int SUM = 0;
  private static final int IN_PROGRESS = 7;

  private final SymbolLookup library =
      SymbolLookup.libraryLookup(
          System.getenv().getOrDefault("UCC_TL_NCCL_LIBRARY", "libnccl.so.2"), Arena.global());
  private final MethodHandle allReduce =
      function(
          "ncclAllReduce",
          JAVA_LONG,
          JAVA_LONG,
          JAVA_LONG,
          JAVA_INT,
          JAVA_INT,
          JAVA_LONG,
          JAVA_LONG);
  private final MethodHandle asyncError = function("ncclCommGetAsyncError", JAVA_LONG, ADDRESS);
  private final MemorySegment state = Arena.ofAuto().allocate(JAVA_INT);
  private final MemorySegment made = Arena.ofAuto().allocate(JAVA_LONG);
  private final Team team;
  private final Gpu gpu;
  private final CUstream stream;
  private final long communicator;
  private final long source;
  private final long destination;

  /** Every member calls this, with its GPU's context current. The team only shares the id. */
  DirectNccl(Team team, Gpu gpu, long mostBytes, boolean blocking) {
    this.team = team;
    this.gpu = gpu;
    stream = gpu.stream();
    source = gpu.allocate(mostBytes);
    destination = gpu.allocate(mostBytes);
    float[] values = new float[Math.toIntExact(mostBytes / Float.BYTES)];
    Arrays.fill(values, team.rank() + 1);
    gpu.write(source, MemorySegment.ofArray(values));
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment id = arena.allocate(ID);
      if (team.rank() == 0) {
        call("ncclGetUniqueId", function("ncclGetUniqueId", ADDRESS), id);
      }
      team.broadcast(Buffer.of(id, DataType.INT8), 0);
      MemorySegment config = arena.allocate(48, Long.BYTES);
      config.set(JAVA_LONG, 0, config.byteSize());
      int unset = Integer.MIN_VALUE;
      int[] fields = {0xcafebeef, 21801, blocking ? 1 : 0, unset, unset, unset, 0, 0, unset, unset};
      MemorySegment.copy(fields, 0, config, JAVA_INT, Long.BYTES, fields.length);
      String name = "ncclCommInitRankConfig";
      int result =
          invoke(
              name,
              function(name, ADDRESS, JAVA_INT, ID, JAVA_INT, ADDRESS),
              made,
              team.size(),
              id,
              team.rank(),
              config);
      communicator = made.get(JAVA_LONG, 0);
      settle(name, result);
    }
  }

  /** Returns the slowest rank's mean time in µs, after as many calls to warm up. */
  double micros(long bytes, long calls) {
    long count = bytes / Float.BYTES;
    sum(count, calls);
    long last = destination + bytes - Float.BYTES;
    gpu.write(last, MemorySegment.ofArray(new float[1]));
    team.barrier();
    long startNanos = System.nanoTime();
    sum(count, calls);
    long nanos = System.nanoTime() - startNanos;
    float result = gpu.read(last, Float.BYTES).get(JAVA_FLOAT.withByteAlignment(1), 0);
    if (result != team.size() * (team.size() + 1) / 2f) {
      throw new UccException("ncclAllReduce of " + bytes + " bytes gave the wrong sum " + result);
    }
    return team.allreduce(nanos, ReduceOp.MAX) / 1e3 / calls;
  }

  private void sum(long count, long calls) {
    for (long i = 0; i < calls; i++) {
      enqueue(count);
      finish();
    }
  }

  /** Returns once a sum of so many elements is on the stream. */
  void enqueue(long count) {
    int result;
    try {
      result =
          (int)
              allReduce.invokeExact(
                  source, destination, count, FLOAT32, SUM, communicator, Gpu.handle(stream));
    } catch (Throwable e) {
      throw new UccException("cannot call ncclAllReduce", e);
    }
    settle("ncclAllReduce", result);
  }

  void finish() {
    check("cuStreamSynchronize", JCudaDriver.cuStreamSynchronize(stream));
  }

  private void settle(String name, int first) {
    int result = first;
    while (result == IN_PROGRESS) {
      try {
        result = (int) asyncError.invokeExact(communicator, state);
      } catch (Throwable e) {
        throw new UccException("cannot call ncclCommGetAsyncError", e);
      }
      result = result == 0 ? state.get(JAVA_INT, 0) : result;
    }
    check(name, result);
  }

  private MethodHandle function(String name, MemoryLayout... parameters) {
    return Linker.nativeLinker()
        .downcallHandle(library.findOrThrow(name), FunctionDescriptor.of(JAVA_INT, parameters));
  }

  private static void call(String name, MethodHandle function, Object... arguments) {
    check(name, invoke(name, function, arguments));
  }

  private static int invoke(String name, MethodHandle function, Object... arguments) {
    try {
      return (int) function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new UccException("cannot call " + name, e);
    }
  }

  private static void check(String name, int result) {
    if (result != 0) {
      throw new UccException(name + " returned " + result + "; NCCL_DEBUG=WARN may say why");
    }
  }

  @Override
  public void close() {
    call("ncclCommDestroy", function("ncclCommDestroy", JAVA_LONG), communicator);
  }
}
