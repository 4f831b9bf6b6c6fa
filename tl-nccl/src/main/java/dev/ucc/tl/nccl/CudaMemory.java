package dev.ucc.tl.nccl;

import dev.ucc.DeviceStream;
import dev.ucc.spi.DeviceAllocation;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Locator;
import dev.ucc.tl.nccl.driver.Locator.Allocation;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import jcuda.driver.CUresult;
import org.jspecify.annotations.Nullable;

/** A rank's access to CUDA memory. It finds each call's device from the call's addresses. */
final class CudaMemory implements DeviceMemory {
  private final Locator locator;
  private final Map<Long, CudaDevice> byContext = new HashMap<>();
  private @Nullable CudaDevice last;

  CudaMemory() throws IOException {
    Driver.init();
    locator = new Locator();
  }

  @Override
  public DeviceCall begin(Range source, Range destination, @Nullable DeviceStream stream)
      throws DriverException {
    long handle = stream == null ? 0 : stream.handle();
    boolean hasData = source.bytes() > 0 || destination.bytes() > 0;
    CudaDevice device =
        hasData ? deviceOf(source, destination) : guess(source, destination, handle);
    try {
      CudaCall call = new CudaCall(device, handle, hasData);
      last = device;
      return call;
    } catch (DriverException e) {
      if (e.result() == CUresult.CUDA_ERROR_INVALID_HANDLE && !Driver.isDefaultStream(handle)) {
        throw new IllegalArgumentException(
            "the stream does not belong to the buffers' context, on device " + device.ordinal(), e);
      }
      throw e;
    }
  }

  private CudaDevice deviceOf(Range source, Range destination) throws DriverException {
    if (source.bytes() == 0) {
      return deviceOf(locate("the destination", destination));
    }
    Allocation from = locate("the source", source);
    CudaDevice device = deviceOf(from);
    if (destination.bytes() > 0 && !from.holds(destination.address(), destination.bytes())) {
      CudaDevice other = deviceOf(locate("the destination", destination));
      if (!other.equals(device)) {
        throw new IllegalArgumentException(
            "the source is on device %d and the destination on device %d; they must be on one, in one context"
                .formatted(device.ordinal(), other.ordinal()));
      }
    }
    return device;
  }

  private Allocation locate(String what, Range range) throws DriverException {
    return locator.locate(what, range.address(), range.bytes());
  }

  private CudaDevice deviceOf(Allocation allocation) throws DriverException {
    return allocation.context() == 0
        ? primaryOf(allocation.device())
        : inContext(allocation.context());
  }

  /** Returns the likeliest device of a call without data, which may be the one to start NCCL. */
  private CudaDevice guess(Range source, Range destination, long stream) throws DriverException {
    if (!Driver.isDefaultStream(stream)) {
      return inContext(Driver.contextOf(stream));
    }
    // An empty slice keeps its address, which may be just past its allocation.
    long from = source.address();
    long to = destination.address();
    for (long address : new long[] {from, from - 1, to, to - 1}) {
      Allocation near = address > 0 ? locator.find(address) : null;
      if (near != null) {
        return deviceOf(near);
      }
    }
    long context = Driver.currentContext();
    if (context != 0) {
      return inContext(context);
    }
    return last == null ? primaryOf(0) : last;
  }

  private CudaDevice inContext(long context) throws DriverException {
    CudaDevice device = byContext.get(context);
    if (device == null) {
      device = new CudaDevice(context, Driver.deviceOf(context));
      byContext.put(context, device);
    }
    return device;
  }

  private CudaDevice primaryOf(int ordinal) throws DriverException {
    for (CudaDevice device : byContext.values()) {
      if (device.isPrimary() && device.ordinal() == ordinal) {
        return device;
      }
    }
    long context = Driver.retainPrimary(ordinal);
    try {
      return inContext(context);
    } finally {
      Driver.releasePrimary(ordinal);
    }
  }

  @Override
  public int deviceCount() throws DriverException {
    return Driver.deviceCount();
  }

  @Override
  public DeviceAllocation allocate(int ordinal, long bytes) throws DriverException {
    CudaDevice device = primaryOf(ordinal);
    try (Driver.Scope _ = device.enter()) {
      return new Allocated(device, Driver.allocate(Math.max(1, bytes))); // The driver refuses 0.
    }
  }

  private record Allocated(CudaDevice device, long address) implements DeviceAllocation {
    @Override
    public void close() {
      try (Driver.Scope _ = device.enter()) {
        Driver.free(address);
      } catch (DriverException e) {
        Warnings.warn("cannot free memory on device " + device.ordinal() + ": " + e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    for (CudaDevice device : byContext.values()) {
      try {
        device.close();
      } catch (DriverException e) {
        Warnings.warn("cannot free all on device " + device.ordinal() + ": " + e.getMessage());
      }
    }
    byContext.clear();
  }
}
