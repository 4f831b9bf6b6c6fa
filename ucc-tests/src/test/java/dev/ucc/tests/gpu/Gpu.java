package dev.ucc.tests.gpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.MemoryType;
import dev.ucc.cuda.Cuda;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.Handles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUgraph;
import jcuda.driver.CUstream;
import jcuda.driver.JCudaDriver;

/**
 * What a program does with a device's primary context, for one thread at a time. It frees nothing
 * before it is closed, since a free waits for all streams.
 */
final class Gpu implements AutoCloseable {
  private static final int BOUNCE_BYTES = 1 << 20;
  private static final int MAX_GATES = 64;

  private interface Step {
    void take() throws IOException;
  }

  private interface Query<T> {
    T get() throws IOException;
  }

  private final int device;
  private final long context;
  private final long copies;
  private final MemorySegment pinned;
  private final Deque<Step> undo = new ArrayDeque<>();
  private final List<Gate> gates = new ArrayList<>();

  private Gpu(int device) {
    this.device = device;
    context = unchecked(() -> Driver.retainPrimary(device));
    copies = handle(stream());
    pinned = get(() -> Driver.allocatePinned(BOUNCE_BYTES + MAX_GATES * Integer.BYTES));
    undo.push(() -> Driver.freePinned(pinned));
  }

  static int count() {
    return unchecked(Driver::deviceCount);
  }

  /** Opens a device, modulo their count, and makes it current on this thread. */
  static Gpu open(int index) {
    Gpu gpu = apart(index);
    gpu.makeCurrent();
    return gpu;
  }

  /** As {@link #open}, but leaves the thread's context as it is. */
  static Gpu apart(int index) {
    return new Gpu(index % count());
  }

  static long handle(CUstream stream) {
    return Handles.of(stream);
  }

  static CUdeviceptr pointer(long address) {
    return Handles.pointer(address);
  }

  int device() {
    return device;
  }

  boolean isCurrent() {
    return unchecked(Driver::currentContext) == context;
  }

  void makeCurrent() {
    setCurrent(Handles.context(context));
  }

  long allocate(long bytes) {
    long address = get(() -> Driver.allocate(Math.max(1, bytes)));
    undo.push(() -> Driver.free(address));
    return address;
  }

  Buffer buffer(DataType type, long count) {
    return Cuda.buffer(pointer(allocate(count * type.byteSize())), type, count);
  }

  Buffer of(int... values) {
    return copyOf(Buffer.of(values));
  }

  Buffer copyOf(Buffer host) {
    Buffer buffer = buffer(host.type(), host.count());
    write(buffer.address(), host.segment());
    return buffer;
  }

  /** Returns the values in a buffer, on the device or the host. */
  int[] ints(Buffer buffer) {
    boolean onHost = buffer.memoryType().equals(MemoryType.HOST);
    return (onHost ? buffer.segment() : read(buffer.address(), buffer.byteSize()))
        .toArray(JAVA_INT.withByteAlignment(1));
  }

  /** Writes at once, waiting for no other stream. */
  void write(long address, MemorySegment contents) {
    for (long done = 0; done < contents.byteSize(); done += BOUNCE_BYTES) {
      long to = address + done;
      long bytes = Math.min(BOUNCE_BYTES, contents.byteSize() - done);
      MemorySegment.copy(contents, done, pinned, 0, bytes);
      run(() -> Driver.copyToDevice(to, pinned.address(), bytes, copies));
      finish(Handles.stream(copies));
    }
  }

  /** Reads at once, waiting for no other stream. */
  MemorySegment read(long address, long length) {
    MemorySegment contents = MemorySegment.ofArray(new long[(int) Math.ceilDiv(length, 8)]);
    for (long done = 0; done < length; done += BOUNCE_BYTES) {
      long from = address + done;
      long bytes = Math.min(BOUNCE_BYTES, length - done);
      run(() -> Driver.copyToHost(pinned.address(), from, bytes, copies));
      finish(Handles.stream(copies));
      MemorySegment.copy(pinned, JAVA_BYTE, 0, contents, JAVA_BYTE, done, bytes);
    }
    return contents.asSlice(0, length);
  }

  /** Creates a stream that is not ordered with the default one. */
  CUstream stream() {
    long stream = get(Driver::createStream);
    undo.push(() -> Driver.destroyStream(stream));
    return Handles.stream(stream);
  }

  /** Creates a stream whose work the default stream waits for. */
  CUstream blockingStream() {
    CUstream stream = new CUstream();
    run(() -> Driver.check("cuStreamCreate", () -> JCudaDriver.cuStreamCreate(stream, 0)));
    undo.push(() -> Driver.destroyStream(handle(stream)));
    return stream;
  }

  Gate hold(CUstream stream) {
    MemorySegment word = pinned.asSlice(BOUNCE_BYTES + 4L * gates.size(), 4).fill((byte) 0);
    run(
        () ->
            Driver.check(
                "cuStreamWaitValue32",
                () -> JCudaDriver.cuStreamWaitValue32(stream, pointer(word.address()), 1, 0)));
    gates.add(new Gate(word));
    return gates.getLast();
  }

  /** Runs some steps while a stream is capturing a graph, and fails if they spoil the capture. */
  void capture(CUstream stream, Runnable steps) {
    run(
        () ->
            Driver.check(
                "cuStreamBeginCapture", () -> JCudaDriver.cuStreamBeginCapture(stream, 0)));
    CUgraph graph = new CUgraph();
    try {
      steps.run();
    } finally {
      run(
          () ->
              Driver.check(
                  "cuStreamEndCapture", () -> JCudaDriver.cuStreamEndCapture(stream, graph)));
      run(() -> Driver.check("cuGraphDestroy", () -> JCudaDriver.cuGraphDestroy(graph)));
    }
  }

  /** Queues a copy on the device. */
  void copy(long to, long from, long bytes, CUstream stream) {
    run(() -> Driver.copyOnDevice(to, from, bytes, handle(stream)));
  }

  void copy(Buffer to, Buffer from, CUstream stream) {
    copy(to.address(), from.address(), from.byteSize(), stream);
  }

  void finish(CUstream stream) {
    run(() -> Driver.check("cuStreamSynchronize", () -> JCudaDriver.cuStreamSynchronize(stream)));
  }

  @Override
  public void close() {
    gates.forEach(Gate::close);
    undo.forEach(this::run);
    if (isCurrent()) {
      setCurrent(new CUcontext());
    }
    unchecked(step(() -> Driver.releasePrimary(device)));
  }

  private static void setCurrent(CUcontext to) {
    unchecked(step(() -> Driver.check("cuCtxSetCurrent", () -> JCudaDriver.cuCtxSetCurrent(to))));
  }

  private void run(Step step) {
    get(step(step));
  }

  private <T> T get(Query<T> query) {
    return unchecked(
        () -> {
          try (Driver.Scope _ = Driver.enter(context)) {
            return query.get();
          }
        });
  }

  private static Query<Void> step(Step step) {
    return () -> {
      step.take();
      return null;
    };
  }

  private static <T> T unchecked(Query<T> query) {
    try {
      return query.get();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
