package dev.ucc.tl.nccl;

import dev.ucc.tl.nccl.driver.Driver;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Loads the driver and NCCL, to tell {@code ucc info} what is there or what is missing. */
final class GpuReport {
  private GpuReport() {}

  static List<String> describe(String library) {
    List<String> lines = new ArrayList<>();
    try {
      Driver.init();
      int version = Driver.version();
      lines.add("driver: CUDA " + version / 1000 + "." + version % 1000 / 10);
      int devices = Driver.deviceCount();
      for (int device = 0; device < devices; device++) {
        lines.add("device " + device + ": " + Driver.describe(device));
      }
    } catch (IOException e) {
      lines.add("driver: unusable: " + e.getMessage());
    } catch (LinkageError e) {
      lines.add("driver: unusable: " + NcclTransport.withoutJcuda(e).getMessage());
    }
    try {
      lines.add("NCCL: " + new Nccl(library).version() + ", from " + library);
    } catch (IOException e) {
      lines.add("NCCL: unusable: " + e.getMessage());
    }
    return lines;
  }
}
