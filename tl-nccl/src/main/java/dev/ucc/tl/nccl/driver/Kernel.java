package dev.ucc.tl.nccl.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.stream.LongStream;
import jcuda.Pointer;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** A function of a PTX text, compiled for one context, which must be current in each call. */
public final class Kernel {
  private static final int THREADS_A_BLOCK = 256;

  private final CUmodule module = new CUmodule();
  private final CUfunction function = new CUfunction();

  /** Compiles the text, which may wait for the device. */
  public Kernel(String ptx, String name) throws DriverException {
    byte[] image = (ptx + '\0').getBytes(US_ASCII);
    Driver.check(
        "cuModuleLoadData", Captures.beside(() -> JCudaDriver.cuModuleLoadData(module, image)));
    try {
      Driver.check(
          "cuModuleGetFunction",
          Captures.beside(() -> JCudaDriver.cuModuleGetFunction(function, module, name)));
    } catch (DriverException e) {
      unload();
      throw e;
    }
  }

  /** Queues at least so many threads, with arguments of 64 bits each. */
  public void launch(long threads, long stream, long... arguments) throws DriverException {
    int blocks = Math.toIntExact(Math.ceilDiv(threads, THREADS_A_BLOCK));
    Pointer table =
        Pointer.to(
            LongStream.of(arguments)
                .mapToObj(each -> Pointer.to(new long[] {each}))
                .toArray(Pointer[]::new));
    Driver.check(
        "cuLaunchKernel",
        () ->
            JCudaDriver.cuLaunchKernel(
                function,
                blocks,
                1,
                1,
                THREADS_A_BLOCK,
                1,
                1,
                0,
                Handles.stream(stream),
                table,
                null));
  }

  /** Frees it. No launch may be unfinished. */
  public void unload() throws DriverException {
    Driver.check("cuModuleUnload", Captures.beside(() -> JCudaDriver.cuModuleUnload(module)));
  }
}
