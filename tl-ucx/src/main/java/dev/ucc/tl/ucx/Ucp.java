package dev.ucc.tl.ucx;

import static dev.ucc.tl.ucx.NativeCalls.call;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * The functions of {@code libucp}, with the layouts and constants of {@code ucp.h}. UCX only adds
 * to those, and each structure starts with a mask of the fields that are set.
 *
 * <p>A function that starts an operation returns a request: 0 if it is complete, a negative status
 * if it has failed, and else a pointer that must be freed.
 */
final class Ucp {
  static final int OK = 0;
  static final int IN_PROGRESS = 1;
  static final int CANCELED = -16;
  static final int HOST_MEMORY = 0;
  static final int CUDA_MEMORY = 1;

  /** The first version that takes a memory handle with an operation. */
  private static final int MIN_MINOR_VERSION = 13;

  /** The first version in which a thread with no current CUDA context can move device memory. */
  private static final int MIN_CUDA_MINOR_VERSION = 20;

  /** Room for any of the structures. */
  private static final int STRUCT_BYTES = 256;

  private static final Map<String, Ucp> LOADED = new HashMap<>();

  private final SymbolLookup library;
  private final String version;
  private final int minorVersion;
  private final MemorySegment progress;
  private final MemorySegment send;
  private final MemorySegment receive;
  private final MemorySegment checkRequest;
  private final MemorySegment checkReceive;
  private final MemorySegment freeRequest;

  private Ucp(SymbolLookup library) throws IOException {
    this.library = library;
    version = NativeCalls.text(call(function("ucp_get_version_string"), 0));
    String[] numbers = version.split("\\.", -1);
    minorVersion = Integer.parseInt(numbers[1]);
    if (!numbers[0].equals("1") || minorVersion < MIN_MINOR_VERSION) {
      throw new IOException("it is UCX " + version + ", not 1." + MIN_MINOR_VERSION + " or later");
    }
    progress = function("ucp_worker_progress");
    send = function("ucp_tag_send_nbx");
    receive = function("ucp_tag_recv_nbx");
    checkRequest = function("ucp_request_check_status");
    checkReceive = function("ucp_tag_recv_request_test");
    freeRequest = function("ucp_request_free");
  }

  static synchronized Ucp load(String name) throws IOException {
    Ucp ucp = LOADED.get(name);
    if (ucp == null) {
      try {
        UcxVariables.setBeforeLoading();
        ucp = new Ucp(NativeCalls.open(name));
      } catch (IOException | NoSuchElementException e) {
        throw new IOException(
            "cannot load %s (%s); install UCX, or set %s"
                .formatted(name, e.getMessage(), UcxTransport.LIBRARY),
            e);
      } catch (LinkageError e) {
        throw new IOException("cannot call native code; pass --enable-native-access", e);
      }
      LOADED.put(name, ucp);
    }
    return ucp;
  }

  private MemorySegment function(String name) {
    return library.findOrThrow(name);
  }

  String version() {
    return version;
  }

  String describe(int status) {
    return NativeCalls.text(call(function("ucs_status_string"), status));
  }

  /** Calls a function that returns a status, which is one byte. */
  private void check(String name, long a, long b, long c, long d, long e) throws IOException {
    byte status = (byte) call(function(name), a, b, c, d, e, 0);
    if (status != OK) {
      throw new IOException(name + " failed: " + describe(status));
    }
  }

  /** Calls a function that takes an owner and parameters, and returns what it has made. */
  private long create(String name, long owner, MemorySegment parameters) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment made = arena.allocate(JAVA_LONG);
      check(name, owner, parameters.address(), made.address(), 0, 0);
      return made.get(JAVA_LONG, 0);
    }
  }

  static MemorySegment struct(Arena arena) {
    return arena.allocate(STRUCT_BYTES, Long.BYTES);
  }

  // The context.

  long init(int ranks, int ranksOnHost) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = struct(arena);
      parameters.set(JAVA_LONG, 0, 1 | 16 | 64 | 128);
      parameters.set(JAVA_LONG, 8, 1); // features: UCP_FEATURE_TAG
      parameters.set(JAVA_LONG, 40, ~MessageLink.MAX_TAG); // tag_sender_mask
      parameters.set(JAVA_LONG, 56, ranks); // estimated_num_eps
      parameters.set(JAVA_LONG, 64, ranksOnHost); // estimated_num_ppn
      MemorySegment context = arena.allocate(JAVA_LONG);
      // With no configuration given, UCX reads its variables and files.
      check("ucp_init_version", 1, MIN_MINOR_VERSION, parameters.address(), 0, context.address());
      return context.get(JAVA_LONG, 0);
    }
  }

  void cleanUp(long context) {
    var _ = call(function("ucp_cleanup"), context);
  }

  boolean movesCuda(long context) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = struct(arena);
      attributes.set(JAVA_LONG, 0, 4);
      check("ucp_context_query", context, attributes.address(), 0, 0, 0);
      long memoryTypes = attributes.get(JAVA_LONG, 24);
      return minorVersion >= MIN_CUDA_MINOR_VERSION && (memoryTypes & 1 << CUDA_MEMORY) != 0;
    }
  }

  /** Returns words such as {@code rc_mlx5/mlx5_0:1}, which UCX gives only as a report. */
  List<String> resources(long context) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment report = arena.allocate(1 << 20);
      long mode = arena.allocateFrom("w").address();
      long file = call(NativeCalls.libc("fmemopen"), report.address(), report.byteSize() - 1, mode);
      var _ = call(function("ucp_context_print_info"), context, file, 0);
      var _ = call(NativeCalls.libc("fclose"), file);
      return report
          .getString(0)
          .lines()
          .filter(line -> line.contains(" resource "))
          .map(line -> line.substring(line.lastIndexOf(' ') + 1))
          .toList();
    }
  }

  /** Registers host memory, and returns its handle. */
  long map(long context, MemorySegment memory) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = struct(arena);
      parameters.set(JAVA_LONG, 0, 1 | 2 | 16);
      parameters.set(JAVA_LONG, 8, memory.address());
      parameters.set(JAVA_LONG, 16, memory.byteSize());
      parameters.set(JAVA_INT, 32, HOST_MEMORY);
      return create("ucp_mem_map", context, parameters);
    }
  }

  void unmap(long context, long handle) {
    var _ = call(function("ucp_mem_unmap"), context, handle, 0);
  }

  // The worker.

  long createWorker(long context) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = struct(arena);
      parameters.set(JAVA_LONG, 0, 1);
      parameters.set(JAVA_INT, 8, 1); // thread_mode: UCS_THREAD_MODE_SERIALIZED
      return create("ucp_worker_create", context, parameters);
    }
  }

  byte[] address(long worker) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = struct(arena);
      attributes.set(JAVA_LONG, 0, 2);
      check("ucp_worker_query", worker, attributes.address(), 0, 0, 0);
      long address = attributes.get(JAVA_LONG, 16);
      byte[] bytes = NativeCalls.memory(address, attributes.get(JAVA_LONG, 24)).toArray(JAVA_BYTE);
      var _ = call(function("ucp_worker_release_address"), worker, address, 0);
      return bytes;
    }
  }

  /** Returns whether anything has happened. */
  boolean progress(long worker) {
    return (int) call(progress, worker) != 0;
  }

  /** Returns whether any message waits for a receive. It overwrites the structure. */
  boolean hasUnexpected(long worker, MemorySegment struct) {
    return call(function("ucp_tag_probe_nb"), worker, 0, 0, 0, struct.address(), 0) != 0;
  }

  void destroyWorker(long worker) {
    var _ = call(function("ucp_worker_destroy"), worker);
  }

  // Endpoints.

  /** Takes a function that progress calls, with the argument, the endpoint and a status. */
  long createEndpoint(long worker, byte[] peer, long onError, long argument) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = struct(arena);
      parameters.set(JAVA_LONG, 0, 1 | 2 | 4);
      parameters.set(JAVA_LONG, 8, arena.allocateFrom(JAVA_BYTE, peer).address());
      parameters.set(JAVA_INT, 16, 1); // err_mode: UCP_ERR_HANDLING_MODE_PEER
      parameters.set(JAVA_LONG, 24, onError);
      parameters.set(JAVA_LONG, 32, argument);
      return create("ucp_ep_create", worker, parameters);
    }
  }

  /** Returns a request that is complete once the endpoint is connected and has sent all. */
  long flush(long endpoint) {
    try (Arena arena = Arena.ofConfined()) {
      return call(function("ucp_ep_flush_nbx"), endpoint, struct(arena).address(), 0);
    }
  }

  /** Starts to close an endpoint without its peer, which cancels all of its requests. */
  long closeEndpoint(long endpoint) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment parameters = struct(arena);
      parameters.set(JAVA_INT, 0, 16);
      parameters.set(JAVA_INT, 4, 1); // flags: UCP_EP_CLOSE_FLAG_FORCE
      return call(function("ucp_ep_close_nbx"), endpoint, parameters.address(), 0);
    }
  }

  // Messages.

  /** Fills in an operation's parameters, given the memory's handle or 0. */
  static long parameters(MemorySegment struct, int memoryType, long handle, boolean receiving) {
    // A receive must not complete at once, since only its request gives the length.
    struct.set(JAVA_INT, 0, 64 | (handle != 0 ? 256 : 0) | (receiving ? 1 << 16 : 0));
    struct.set(JAVA_INT, 48, memoryType);
    struct.set(JAVA_LONG, 64, handle);
    return struct.address();
  }

  long send(long endpoint, long address, long bytes, long tag, long parameters) {
    return call(send, endpoint, address, bytes, tag, parameters, 0);
  }

  long receive(long worker, long address, long bytes, long tag, long mask, long parameters) {
    return call(receive, worker, address, bytes, tag, mask, parameters);
  }

  /** Returns the status of any request but a receive's. */
  int status(long request) {
    return request <= 0 ? (int) request : (byte) call(checkRequest, request);
  }

  /** Returns a receive's status, and puts what {@link #receivedBytes} reads in the structure. */
  int receiveStatus(long request, MemorySegment struct) {
    return request <= 0 ? (int) request : (byte) call(checkReceive, request, struct.address(), 0);
  }

  static long receivedBytes(MemorySegment struct) {
    return struct.get(JAVA_LONG, 8);
  }

  /** Completes a receive as {@link #CANCELED}, unless a message has matched it. */
  void cancel(long worker, long request) {
    if (request > 0) {
      var _ = call(function("ucp_request_cancel"), worker, request, 0);
    }
  }

  /** Releases a request. An operation that is under way goes on. */
  void free(long request) {
    if (request > 0) {
      var _ = call(freeRequest, request);
    }
  }
}
