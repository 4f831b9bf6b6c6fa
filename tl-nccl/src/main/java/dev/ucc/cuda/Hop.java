package dev.ucc.cuda;

import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Peers;

/** Copies matrices from one context straight to another, or within one. */
record Hop(DeviceContext from, DeviceContext to, long maxPitchBytes) {
  static Hop between(DeviceContext from, DeviceContext to) throws DriverException {
    return new Hop(
        from, to, Math.min(Peers.maxPitchBytes(from.device()), Peers.maxPitchBytes(to.device())));
  }

  void enableAccess() throws DriverException {
    try (var _ = Driver.enter(from.context())) {
      Peers.enableAccess(from.device(), to.device(), to.context());
    }
  }

  /** Queues a copy on a stream of the first context. */
  void copy(DeviceMatrix source, DeviceMatrix destination, long stream) throws DriverException {
    try (var _ = Driver.enter(from.context())) {
      queue(source, destination, stream);
    }
  }

  private void queue(DeviceMatrix source, DeviceMatrix destination, long stream)
      throws DriverException {
    if (source.isContiguous() && destination.isContiguous()) {
      long bytes = source.buffer().byteSize();
      Peers.copy(
          destination.address(), to.context(), source.address(), from.context(), bytes, stream);
    } else if (Math.max(source.pitchBytes(), destination.pitchBytes()) <= maxPitchBytes) {
      Peers.copyRows(
          new Peers.Rows(to.context(), destination.address(), destination.pitchBytes()),
          new Peers.Rows(from.context(), source.address(), source.pitchBytes()),
          source.rowBytes(),
          source.rows(),
          stream);
    } else {
      for (long row = 0; row < source.rows(); row++) {
        queue(source.sliceRows(row, 1), destination.sliceRows(row, 1), stream);
      }
    }
  }
}
