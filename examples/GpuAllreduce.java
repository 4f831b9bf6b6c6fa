// Averages gradients on GPUs, with one rank for each: bin/uccrun -n 2 examples/GpuAllreduce.java
import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.Context;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.cuda.Cuda;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUstream;
import jcuda.driver.CUstream_flags;
import jcuda.driver.JCudaDriver;

static final int COUNT = 1 << 20;
static final long BYTES = (long) COUNT * Float.BYTES;

void main() {
  try (Context context = Ucc.init()) {
    // The team exists, and nothing has touched CUDA. Now the local rank can choose the device.
    Cuda.init();
    JCudaDriver.setExceptionsEnabled(true);
    int[] devices = new int[1];
    JCudaDriver.cuDeviceGetCount(devices);
    CUdevice device = new CUdevice();
    JCudaDriver.cuDeviceGet(device, context.localRank() % devices[0]);
    CUcontext primary = new CUcontext();
    JCudaDriver.cuDevicePrimaryCtxRetain(primary, device);
    JCudaDriver.cuCtxSetCurrent(primary);

    Team world = context.world();
    float average = average(world, world.rank() + 1);
    if (world.rank() == 0) {
      IO.println("the average of 1 to " + world.size() + " is " + average);
      IO.println("served by " + context.statistics().callsByAlgorithm().keySet());
    }
    JCudaDriver.cuDevicePrimaryCtxRelease(device);
  } catch (UccException e) {
    System.err.println("GpuAllreduce: " + e.getMessage());
    System.exit(1);
  }
}

float average(Team world, float value) {
  CUstream stream = new CUstream();
  JCudaDriver.cuStreamCreate(stream, CUstream_flags.CU_STREAM_NON_BLOCKING);
  CUdeviceptr gradients = new CUdeviceptr();
  JCudaDriver.cuMemAlloc(gradients, BYTES);
  Pointer result = new Pointer();
  JCudaDriver.cuMemAllocHost(result, BYTES);

  // Three steps in order on the device, with no wait on the host between them.
  JCudaDriver.cuMemsetD32Async(gradients, Float.floatToRawIntBits(value), COUNT, stream);
  Buffer buffer = Cuda.buffer(gradients, DataType.FLOAT32, COUNT);
  Request request =
      world.post(Collective.allreduce(buffer, ReduceOp.AVG).withStream(Cuda.stream(stream)));
  request.makeWait(Cuda.stream(stream));
  JCudaDriver.cuMemcpyDtoHAsync(result, gradients, BYTES, stream);

  request.await(); // Before the stream: only this reports a failed peer, and ends a stuck call.
  JCudaDriver.cuStreamSynchronize(stream);
  float last = result.getByteBuffer().order(ByteOrder.nativeOrder()).asFloatBuffer().get(COUNT - 1);

  JCudaDriver.cuMemFreeHost(result);
  JCudaDriver.cuMemFree(gradients);
  JCudaDriver.cuStreamDestroy(stream);
  return last;
}
