package dev.ucc.tl.nccl;

import static dev.ucc.tl.nccl.driver.Libraries.run;
import static dev.ucc.tl.nccl.driver.Libraries.unchecked;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.tl.nccl.driver.Libraries;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/**
 * The functions of one libnccl, for one thread. Those that return an int return NCCL's result.
 * Addresses and handles go as longs, which 64-bit Linux passes as it does pointers.
 */
final class Nccl {
  static final int SUCCESS = 0;
  static final int SYSTEM_ERROR = 2;
  static final int REMOTE_ERROR = 6;
  static final int IN_PROGRESS = 7;
  static final int UINT8 = 1;

  /** 2.18.1, whose {@code ncclConfig_t} is sent. Newer libraries default the later fields. */
  static final int OLDEST_VERSION = 21801;

  private static final int ID_BYTES = 128;

  /** A library's functions. */
  enum Function {
    GET_VERSION("ncclGetVersion"),
    GET_ERROR_STRING("ncclGetErrorString"),
    GET_LAST_ERROR("ncclGetLastError"),
    GET_UNIQUE_ID("ncclGetUniqueId"),
    INIT("ncclCommInitRankConfig"),
    GET_ASYNC_ERROR("ncclCommGetAsyncError"),
    FINALIZE("ncclCommFinalize"),
    DESTROY("ncclCommDestroy"),
    ABORT("ncclCommAbort"),
    GROUP_START("ncclGroupStart"),
    GROUP_END("ncclGroupEnd"),
    ALLREDUCE("ncclAllReduce"),
    REDUCE_SCATTER("ncclReduceScatter"),
    BROADCAST("ncclBroadcast"),
    REDUCE("ncclReduce"),
    ALLGATHER("ncclAllGather"),
    SEND("ncclSend"),
    RECV("ncclRecv");

    final String symbol;

    Function(String symbol) {
      this.symbol = symbol;
    }
  }

  /** Handles that take the function's address first, so that they are constants to the JIT. */
  private static final class Shapes {
    static final MethodHandle NOTHING = of(JAVA_INT);
    static final MethodHandle POINTER = of(JAVA_INT, JAVA_LONG);
    static final MethodHandle POINTERS = of(JAVA_INT, JAVA_LONG, JAVA_LONG);
    static final MethodHandle TEXT_OF_INT = of(ADDRESS, JAVA_INT);
    static final MethodHandle TEXT_OF_POINTER = of(ADDRESS, JAVA_LONG);
    static final MethodHandle INIT =
        of(
            JAVA_INT,
            ADDRESS,
            JAVA_INT,
            MemoryLayout.structLayout(MemoryLayout.sequenceLayout(ID_BYTES, JAVA_BYTE)),
            JAVA_INT,
            ADDRESS);
    static final MethodHandle COLLECTIVE =
        of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);
    static final MethodHandle REDUCE =
        of(
            JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG,
            JAVA_LONG);
    static final MethodHandle ALLGATHER =
        of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_LONG);
    static final MethodHandle TRANSFER =
        of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_LONG, JAVA_LONG);

    @SuppressWarnings("restricted")
    private static MethodHandle of(MemoryLayout result, MemoryLayout... arguments) {
      return Linker.nativeLinker().downcallHandle(FunctionDescriptor.of(result, arguments));
    }
  }

  private final Map<Function, MemorySegment> functions = new EnumMap<>(Function.class);

  /** What functions write their answers to. */
  private final MemorySegment answer = Arena.ofAuto().allocate(ID_BYTES, Long.BYTES);

  /** NCCL may write the handle here after a non-blocking init has returned. */
  private final MemorySegment created = Arena.ofAuto().allocate(JAVA_LONG);

  private final int version;

  /** Loads a library by its path or its name, for good, and checks that it is new enough. */
  Nccl(String library) throws IOException {
    SymbolLookup symbols =
        Libraries.open(library, NcclTransport.LIBRARY + " names the library to use");
    bind(symbols, Function.GET_VERSION, library);
    int result = call(Function.GET_VERSION, answer.address());
    version = answer.get(JAVA_INT, 0);
    if (result != SUCCESS || version < OLDEST_VERSION) {
      throw new IOException(
          "%s is NCCL %s; it must be %s or newer"
              .formatted(library, versionText(version), versionText(OLDEST_VERSION)));
    }
    for (Function function : Function.values()) {
      bind(symbols, function, library);
    }
  }

  private void bind(SymbolLookup symbols, Function function, String library) throws IOException {
    MemorySegment address = symbols.find(function.symbol).orElse(null);
    if (address == null) {
      throw new IOException(library + " is not NCCL: it lacks " + function.symbol);
    }
    functions.put(function, address);
  }

  /** Returns the version, such as {@code 2.28.3}. */
  String version() {
    return versionText(version);
  }

  static String versionText(int code) {
    int majorUnit = code < 10_000 ? 1000 : 10_000; // It grew with 2.9.
    return code / majorUnit + "." + code % majorUnit / 100 + "." + code % 100;
  }

  /** Returns a new communicator's id. NCCL starts a thread and opens a socket for it. */
  byte[] uniqueId() throws NcclException {
    int result = call(Function.GET_UNIQUE_ID, answer.address());
    if (result != SUCCESS) {
      throw failure(Function.GET_UNIQUE_ID.symbol, result, 0);
    }
    return answer.toArray(JAVA_BYTE);
  }

  /** Starts a non-blocking communicator on the current device, which {@link #created} returns. */
  int init(byte[] id, int rank, int size) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment name = arena.allocateFrom(JAVA_BYTE, id);
      MemorySegment config = config(arena);
      return run(
          () ->
              (int) Shapes.INIT.invokeExact(at(Function.INIT), created, size, name, rank, config));
    }
  }

  /** Returns the handle of the last {@link #init}, or 0 if that has failed at once. */
  long created() {
    return created.get(JAVA_LONG, 0);
  }

  /**
   * Returns an {@code ncclConfig_t} that sets blocking to 0 and leaves the rest undefined.
   *
   * <pre>
   * 0      8       12        16         20            24        28        32        40       48
   * | size | magic | version | blocking | clusterSize | minCTAs | maxCTAs | netName | 2 ints |
   * </pre>
   */
  private static MemorySegment config(Arena arena) {
    MemorySegment config = arena.allocate(48, Long.BYTES);
    config.set(JAVA_LONG, 0, config.byteSize());
    config.set(JAVA_INT, 8, 0xcafebeef);
    config.set(JAVA_INT, 12, OLDEST_VERSION);
    for (long undefined : new long[] {20, 24, 28, 40, 44}) {
      config.set(JAVA_INT, undefined, Integer.MIN_VALUE);
    }
    return config;
  }

  /** Returns a communicator's state, which is a result. */
  int state(long comm) {
    int result =
        run(
            () ->
                (int)
                    Shapes.POINTERS.invokeExact(
                        at(Function.GET_ASYNC_ERROR), comm, answer.address()));
    return result == SUCCESS ? answer.get(JAVA_INT, 0) : result;
  }

  /** Starts or ends a group. */
  int call(Function function) {
    return run(() -> (int) Shapes.NOTHING.invokeExact(at(function)));
  }

  /** Calls a function of one pointer, such as a communicator. */
  int call(Function function, long pointer) {
    return run(() -> (int) Shapes.POINTER.invokeExact(at(function), pointer));
  }

  /** Calls allreduce or reduce-scatter with an operator, or broadcast with a root. */
  int collective(
      Function function,
      long from,
      long to,
      long count,
      int type,
      int how,
      long comm,
      long stream) {
    return run(
        () ->
            (int)
                Shapes.COLLECTIVE.invokeExact(
                    at(function), from, to, count, type, how, comm, stream));
  }

  int reduce(long from, long to, long count, int type, int op, int root, long comm, long stream) {
    return run(
        () ->
            (int)
                Shapes.REDUCE.invokeExact(
                    at(Function.REDUCE), from, to, count, type, op, root, comm, stream));
  }

  int allgather(long from, long to, long bytes, long comm, long stream) {
    return run(
        () ->
            (int)
                Shapes.ALLGATHER.invokeExact(
                    at(Function.ALLGATHER), from, to, bytes, UINT8, comm, stream));
  }

  /** Sends or receives. */
  int transfer(Function function, long address, long bytes, int peer, long comm, long stream) {
    return run(
        () ->
            (int)
                Shapes.TRANSFER.invokeExact(
                    at(function), address, bytes, UINT8, peer, comm, stream));
  }

  /** Returns an exception with NCCL's own words for a result, and for its last error. */
  NcclException failure(String what, int result, long comm) {
    try {
      String name =
          Libraries.text(
              (MemorySegment)
                  Shapes.TEXT_OF_INT.invokeExact(at(Function.GET_ERROR_STRING), result));
      String last =
          Libraries.text(
              (MemorySegment)
                  Shapes.TEXT_OF_POINTER.invokeExact(at(Function.GET_LAST_ERROR), comm));
      return new NcclException(
          what + " failed: " + name + (last.isEmpty() ? "" : "; NCCL's last error: " + last),
          result);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private MemorySegment at(Function function) {
    return Objects.requireNonNull(functions.get(function));
  }
}
