package dev.ucc.tl.nccl.driver;

import jcuda.driver.CUDA_MEMCPY3D_PEER;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUmemorytype;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** The driver's calls between two contexts. They all work without peer access too. */
public final class Peers {
  /** One end of a copy: rows that start {@code pitchBytes} apart. */
  public record Rows(long context, long address, long pitchBytes) {}

  private Peers() {}

  /** Returns whether the hardware lets one device reach another's memory. */
  public static boolean canAccess(int device, int peer) throws DriverException {
    int[] can = new int[1];
    Driver.check(
        "cuDeviceCanAccessPeer",
        () -> JCudaDriver.cuDeviceCanAccessPeer(can, Handles.device(device), Handles.device(peer)));
    return can[0] != 0;
  }

  /** Lets the current context, on one device, reach another's memory if the hardware can. */
  public static void enableAccess(int device, int peer, long peerContext) throws DriverException {
    if (device == peer || !canAccess(device, peer)) {
      return;
    }
    int result =
        Captures.beside(() -> JCudaDriver.cuCtxEnablePeerAccess(Handles.context(peerContext), 0));
    if (result != CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED
        && result != CUresult.CUDA_ERROR_TOO_MANY_PEERS
        && result != CUresult.CUDA_ERROR_PEER_ACCESS_UNSUPPORTED) {
      Driver.check("cuCtxEnablePeerAccess", result);
    }
  }

  /** Returns the greatest pitch that {@link #copyRows} takes on a device. */
  public static long maxPitchBytes(int device) throws DriverException {
    int[] bytes = new int[1];
    Driver.check(
        "cuDeviceGetAttribute",
        () ->
            JCudaDriver.cuDeviceGetAttribute(
                bytes, CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_PITCH, Handles.device(device)));
    return bytes[0];
  }

  /** Queues a copy of contiguous bytes. */
  public static void copy(
      long to, long toContext, long from, long fromContext, long bytes, long stream)
      throws DriverException {
    if (toContext == fromContext) {
      Driver.copyOnDevice(to, from, bytes, stream);
      return;
    }
    Driver.check(
        "cuMemcpyPeerAsync",
        () ->
            JCudaDriver.cuMemcpyPeerAsync(
                Handles.pointer(to),
                Handles.context(toContext),
                Handles.pointer(from),
                Handles.context(fromContext),
                bytes,
                Handles.stream(stream)));
  }

  /**
   * Queues a copy of rows, as a 3-D copy of depth 1. The 2-D call cannot name contexts, and may
   * refuse a pitch that {@code cuMemAllocPitch} did not choose.
   */
  public static void copyRows(Rows to, Rows from, long rowBytes, long rows, long stream)
      throws DriverException {
    CUDA_MEMCPY3D_PEER copy = new CUDA_MEMCPY3D_PEER();
    copy.srcMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.srcContext = Handles.context(from.context());
    copy.srcDevice = Handles.pointer(from.address());
    copy.srcPitch = from.pitchBytes();
    copy.srcHeight = rows;
    copy.dstMemoryType = CUmemorytype.CU_MEMORYTYPE_DEVICE;
    copy.dstContext = Handles.context(to.context());
    copy.dstDevice = Handles.pointer(to.address());
    copy.dstPitch = to.pitchBytes();
    copy.dstHeight = rows;
    copy.WidthInBytes = rowBytes;
    copy.Height = rows;
    copy.Depth = 1;
    Driver.check(
        "cuMemcpy3DPeerAsync", () -> JCudaDriver.cuMemcpy3DPeerAsync(copy, Handles.stream(stream)));
  }
}
