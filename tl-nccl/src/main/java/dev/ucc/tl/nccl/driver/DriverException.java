package dev.ucc.tl.nccl.driver;

import java.io.IOException;
import jcuda.driver.CUresult;

/** A call of the CUDA driver has failed. */
public final class DriverException extends IOException {
  private static final long serialVersionUID = 1;

  private final int result;

  DriverException(String function, int result) {
    super(function + " failed with " + CUresult.stringFor(result));
    this.result = result;
  }

  /** Returns the {@code CUresult}. */
  public int result() {
    return result;
  }
}
