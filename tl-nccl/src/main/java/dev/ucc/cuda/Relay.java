package dev.ucc.cuda;

import dev.ucc.Buffer;
import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import jcuda.driver.CUresult;

/**
 * Copies in two hops, through the memory of a device that has peer access to both ends. The first
 * hop runs on the source's stream, and the second on a stream of the relay's own. Thread-safe.
 */
final class Relay {
  private final Hop first;
  private final Hop second;
  private final DeviceScratch scratch;

  // Each is 0 until it is made.
  private long stream;
  private long arrived;

  Relay(DeviceContext source, DeviceContext via, DeviceContext target) throws DriverException {
    first = Hop.between(source, via);
    second = Hop.between(via, target);
    scratch = new DeviceScratch(via);
  }

  DeviceContext via() {
    return first.to();
  }

  /** Makes what it needs. After a failure it may be tried again. */
  synchronized void open() throws DriverException {
    first.enableAccess();
    second.enableAccess();
    if (stream == 0) {
      try (var _ = Driver.enter(via().context())) {
        stream = Driver.createStream();
      }
    }
    if (arrived == 0) {
      arrived = first.from().createEvent();
    }
  }

  /**
   * Queues a copy that ends before the later work of the source's stream.
   *
   * @return false, with nothing queued, if the device in between has no room
   */
  synchronized boolean copy(DeviceMatrix from, DeviceMatrix to, long sourceStream)
      throws DriverException {
    long most = Math.max(1, DeviceScratch.PIECE_BYTES / from.type().byteSize());
    long columns = Math.min(from.columns(), most);
    long rows = Math.min(from.rows(), most / columns);
    Buffer room;
    try {
      room = scratch.reserve(from.type(), rows * columns);
    } catch (DriverException e) {
      if (e.result() == CUresult.CUDA_ERROR_OUT_OF_MEMORY) {
        return false;
      }
      throw e;
    }
    scratch.awaitRelease(first.from(), sourceStream);
    for (long row = 0; row < from.rows(); row += rows) {
      for (long column = 0; column < from.columns(); column += columns) {
        long height = Math.min(rows, from.rows() - row);
        long width = Math.min(columns, from.columns() - column);
        pass(
            from.sliceRows(row, height).sliceColumns(column, width),
            DeviceMatrix.of(room, height, width),
            to.sliceRows(row, height).sliceColumns(column, width),
            sourceStream);
      }
    }
    return true;
  }

  private void pass(DeviceMatrix from, DeviceMatrix between, DeviceMatrix to, long sourceStream)
      throws DriverException {
    first.copy(from, between, sourceStream);
    first.from().record(arrived, sourceStream);
    via().makeWait(stream, arrived);
    try {
      second.copy(between, to, stream);
    } finally {
      scratch.release(stream);
      scratch.awaitRelease(first.from(), sourceStream);
    }
  }

  synchronized void close() throws DriverException {
    try {
      scratch.close();
    } finally {
      first.from().destroyEvent(arrived);
      if (stream != 0) {
        Driver.destroyStream(stream);
      }
    }
  }
}
