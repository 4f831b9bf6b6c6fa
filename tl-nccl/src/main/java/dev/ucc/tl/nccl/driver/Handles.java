package dev.ucc.tl.nccl.driver;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jcuda.NativePointerObject;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUstream;

/** Converts between JCuda's objects and the driver's raw handles. It loads no native library. */
public final class Handles {
  /** JCuda has no public way to wrap a raw stream or context. Its jar is open to reflection. */
  private static final VarHandle RAW = findRaw();

  private Handles() {}

  private static VarHandle findRaw() {
    try {
      return MethodHandles.privateLookupIn(NativePointerObject.class, MethodHandles.lookup())
          .findVarHandle(NativePointerObject.class, "nativePointer", long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of JCuda keeps its handles in an unknown way", e);
    }
  }

  /** Returns the handle of a context, stream, event or device. */
  public static long of(NativePointerObject object) {
    return (long) RAW.get(object);
  }

  /** Returns a pointer's address with its byte offset, or 0 if it has no native memory. */
  public static long address(Pointer pointer) {
    long base = of(pointer);
    return base == 0 ? 0 : base + new Opened(pointer).offsetBytes();
  }

  /** Wraps an address, of device memory or of native host memory. */
  public static CUdeviceptr pointer(long address) {
    return wrap(new CUdeviceptr(), address);
  }

  /** Wraps a context. */
  public static CUcontext context(long handle) {
    return wrap(new CUcontext(), handle);
  }

  /** Wraps a stream. */
  public static CUstream stream(long handle) {
    return wrap(new CUstream(), handle);
  }

  /** Wraps an event. */
  public static CUevent event(long handle) {
    return wrap(new CUevent(), handle);
  }

  /** Wraps a device, whose handle is its ordinal. */
  public static CUdevice device(int ordinal) {
    return wrap(new CUdevice(), ordinal);
  }

  private static <T extends NativePointerObject> T wrap(T object, long handle) {
    RAW.set((NativePointerObject) object, handle);
    return object;
  }

  /** A copy of a pointer, to read what JCuda shows to subclasses alone. */
  private static final class Opened extends Pointer {
    Opened(Pointer pointer) {
      super(pointer);
    }

    long offsetBytes() {
      return getByteOffset();
    }
  }
}
