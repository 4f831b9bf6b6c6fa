package dev.ucc.tl.nccl.driver;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
import jcuda.CudaException;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

/**
 * The driver's calls on raw handles. Call {@link #init} first.
 *
 * <p>Whether JCuda throws or returns an error is a JVM-wide switch that belongs to the application.
 * Everything here works either way.
 */
public final class Driver {
  private static final int HIGHEST_RESULT = CUresult.CUDA_ERROR_UNKNOWN;

  /** A context that is current until this is closed. */
  public interface Scope extends AutoCloseable {
    @Override
    void close() throws DriverException;
  }

  /** Some calls of the driver. */
  public interface Steps {
    /** Makes them. */
    void run() throws DriverException;
  }

  private Driver() {}

  /** Loads JCuda and initialises the driver. It may be repeated, but takes milliseconds. */
  public static void init() throws IOException {
    Natives.load();
    check("cuInit", () -> JCudaDriver.cuInit(0));
  }

  /** Makes a call of JCuda's, and returns its {@code CUresult}. */
  public static int result(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CudaException e) {
      // The exception has the result's name and nothing else.
      if (CUresult.stringFor(CUresult.CUDA_ERROR_NOT_READY).equals(e.getMessage())) {
        return CUresult.CUDA_ERROR_NOT_READY;
      }
      int result = 1;
      while (result < HIGHEST_RESULT && !CUresult.stringFor(result).equals(e.getMessage())) {
        result++;
      }
      return result;
    }
  }

  /** Makes a call of JCuda's, and throws unless it succeeds. */
  public static void check(String function, IntSupplier call) throws DriverException {
    check(function, result(call));
  }

  /** Throws unless a result is success. */
  public static void check(String function, int result) throws DriverException {
    if (result != CUresult.CUDA_SUCCESS) {
      throw new DriverException(function, result);
    }
  }

  /** Returns the newest CUDA version that the driver serves, as 1000 × major + 10 × minor. */
  public static int version() throws DriverException {
    int[] version = new int[1];
    check("cuDriverGetVersion", () -> JCudaDriver.cuDriverGetVersion(version));
    return version[0];
  }

  /** Returns the number of visible devices. */
  public static int deviceCount() throws DriverException {
    int[] count = new int[1];
    check("cuDeviceGetCount", () -> JCudaDriver.cuDeviceGetCount(count));
    return count[0];
  }

  /** Returns a device's model and the size of its memory. */
  public static String describe(int device) throws DriverException {
    byte[] name = new byte[256];
    long[] bytes = new long[1];
    CUdevice handle = Handles.device(device);
    check("cuDeviceGetName", () -> JCudaDriver.cuDeviceGetName(name, name.length - 1, handle));
    check("cuDeviceTotalMem", () -> JCudaDriver.cuDeviceTotalMem(bytes, handle));
    return MemorySegment.ofArray(name).getString(0) + ", " + (bytes[0] >> 20) + " MiB";
  }

  /**
   * Makes a context current. That belongs to the OS thread, so a virtual thread must not block, nor
   * take a lock, before it closes the scope.
   */
  public static Scope enter(long context) throws DriverException {
    check("cuCtxPushCurrent", () -> JCudaDriver.cuCtxPushCurrent(Handles.context(context)));
    return () -> check("cuCtxPopCurrent", () -> JCudaDriver.cuCtxPopCurrent(new CUcontext()));
  }

  /** Returns this thread's context, or 0. */
  public static long currentContext() throws DriverException {
    CUcontext context = new CUcontext();
    check("cuCtxGetCurrent", () -> JCudaDriver.cuCtxGetCurrent(context));
    return Handles.of(context);
  }

  /** Returns the ordinal of a context's device. */
  public static int deviceOf(long context) throws DriverException {
    CUdevice device = new CUdevice();
    try (Scope _ = enter(context)) {
      check("cuCtxGetDevice", () -> JCudaDriver.cuCtxGetDevice(device));
    }
    return (int) Handles.of(device);
  }

  /** Returns whether a device's primary context exists. */
  public static boolean hasPrimary(int device) throws DriverException {
    int[] active = new int[1];
    check(
        "cuDevicePrimaryCtxGetState",
        () -> JCudaDriver.cuDevicePrimaryCtxGetState(Handles.device(device), new int[1], active));
    return active[0] != 0;
  }

  /** Returns a device's primary context, and keeps it alive until {@link #releasePrimary}. */
  public static long retainPrimary(int device) throws DriverException {
    CUcontext context = new CUcontext();
    check(
        "cuDevicePrimaryCtxRetain",
        () -> JCudaDriver.cuDevicePrimaryCtxRetain(context, Handles.device(device)));
    return Handles.of(context);
  }

  /** Retains a device's primary context if it is the given one, and returns whether it is. */
  public static boolean retainIfPrimary(long context, int device) throws DriverException {
    if (!hasPrimary(device)) {
      return false;
    } else if (retainPrimary(device) == context) {
      return true;
    }
    releasePrimary(device);
    return false;
  }

  /** Undoes {@link #retainPrimary}. */
  public static void releasePrimary(int device) throws DriverException {
    check(
        "cuDevicePrimaryCtxRelease",
        () -> JCudaDriver.cuDevicePrimaryCtxRelease(Handles.device(device)));
  }

  /** Creates a stream in the current context, which is not ordered with the default stream. */
  public static long createStream() throws DriverException {
    CUstream stream = new CUstream();
    check(
        "cuStreamCreate",
        () -> JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING));
    return Handles.of(stream);
  }

  /** Returns whether a handle names a default stream, which is that of the current context. */
  public static boolean isDefaultStream(long stream) {
    return stream >= 0 && stream <= 2;
  }

  /** Returns a stream's context. */
  public static long contextOf(long stream) throws DriverException {
    CUcontext context = new CUcontext();
    check("cuStreamGetCtx", () -> JCudaDriver.cuStreamGetCtx(Handles.stream(stream), context));
    return Handles.of(context);
  }

  /** Returns whether all work on a stream is complete. */
  public static boolean isIdle(long stream) throws DriverException {
    return isReady("cuStreamQuery", () -> JCudaDriver.cuStreamQuery(Handles.stream(stream)));
  }

  /** Destroys a stream once its work is complete, without waiting for that. */
  public static void destroyStream(long stream) throws DriverException {
    check("cuStreamDestroy", () -> JCudaDriver.cuStreamDestroy(Handles.stream(stream)));
  }

  /** Creates an event without timing in the current context. */
  public static long createEvent() throws DriverException {
    CUevent event = new CUevent();
    check(
        "cuEventCreate",
        () -> JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DISABLE_TIMING));
    return Handles.of(event);
  }

  /** Makes an event stand for the work that is now on a stream of the same context. */
  public static void record(long event, long stream) throws DriverException {
    check(
        "cuEventRecord",
        () -> JCudaDriver.cuEventRecord(Handles.event(event), Handles.stream(stream)));
  }

  /** Puts a stream's later work after what an event stands for now. It may be recorded anew. */
  public static void makeWait(long stream, long event) throws DriverException {
    check(
        "cuStreamWaitEvent",
        () -> JCudaDriver.cuStreamWaitEvent(Handles.stream(stream), Handles.event(event), 0));
  }

  /** Returns whether the work that an event stands for is complete. It needs no context. */
  public static boolean hasHappened(long event) throws DriverException {
    return isReady("cuEventQuery", () -> JCudaDriver.cuEventQuery(Handles.event(event)));
  }

  private static boolean isReady(String function, IntSupplier query) throws DriverException {
    int result = Captures.beside(query);
    if (result == CUresult.CUDA_ERROR_NOT_READY) {
      return false;
    }
    check(function, result);
    return true;
  }

  /** Waits until the work that an event stands for is complete. */
  public static void await(long event) throws DriverException {
    check(
        "cuEventSynchronize",
        Captures.beside(() -> JCudaDriver.cuEventSynchronize(Handles.event(event))));
  }

  /** Destroys an event, without waiting for it. */
  public static void destroyEvent(long event) throws DriverException {
    check("cuEventDestroy", () -> JCudaDriver.cuEventDestroy(Handles.event(event)));
  }

  /** Allocates device memory in the current context. */
  public static long allocate(long bytes) throws DriverException {
    CUdeviceptr pointer = new CUdeviceptr();
    check("cuMemAlloc", Captures.beside(() -> JCudaDriver.cuMemAlloc(pointer, bytes)));
    return Handles.of(pointer);
  }

  /** Frees device memory, which may wait for the device. */
  public static void free(long address) throws DriverException {
    check("cuMemFree", Captures.beside(() -> JCudaDriver.cuMemFree(Handles.pointer(address))));
  }

  /** Allocates less than 2 GiB of pinned host memory in the current context. */
  public static MemorySegment allocatePinned(long bytes) throws DriverException {
    Pointer pointer = new Pointer();
    check("cuMemAllocHost", Captures.beside(() -> JCudaDriver.cuMemAllocHost(pointer, bytes)));
    return MemorySegment.ofBuffer(pointer.getByteBuffer());
  }

  /** Frees pinned memory, which may wait for the device. */
  public static void freePinned(MemorySegment memory) throws DriverException {
    check(
        "cuMemFreeHost",
        Captures.beside(() -> JCudaDriver.cuMemFreeHost(Handles.pointer(memory.address()))));
  }

  /** Queues a copy from a device to pinned memory. */
  public static void copyToHost(long to, long from, long bytes, long stream)
      throws DriverException {
    check("cuMemcpyDtoHAsync", copy(JCudaDriver::cuMemcpyDtoHAsync, to, from, bytes, stream));
  }

  /** Queues a copy from pinned memory to a device. */
  public static void copyToDevice(long to, long from, long bytes, long stream)
      throws DriverException {
    check("cuMemcpyHtoDAsync", copy(JCudaDriver::cuMemcpyHtoDAsync, to, from, bytes, stream));
  }

  /** Queues a copy within a device. */
  public static void copyOnDevice(long to, long from, long bytes, long stream)
      throws DriverException {
    check("cuMemcpyDtoDAsync", copy(JCudaDriver::cuMemcpyDtoDAsync, to, from, bytes, stream));
  }

  private interface Copy {
    int queue(CUdeviceptr to, CUdeviceptr from, long bytes, CUstream stream);
  }

  private static int copy(Copy copy, long to, long from, long bytes, long on) {
    return result(
        () -> copy.queue(Handles.pointer(to), Handles.pointer(from), bytes, Handles.stream(on)));
  }
}
