package dev.ucc.cuda;

import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;

/** A context, and the device that it is on. Its methods make the context current themselves. */
record DeviceContext(long context, int device) {
  long createEvent() throws DriverException {
    try (var _ = Driver.enter(context)) {
      return Driver.createEvent();
    }
  }

  /** Destroys an event, unless it is 0. */
  void destroyEvent(long event) throws DriverException {
    if (event != 0) {
      try (var _ = Driver.enter(context)) {
        Driver.destroyEvent(event);
      }
    }
  }

  void record(long event, long stream) throws DriverException {
    try (var _ = Driver.enter(context)) {
      Driver.record(event, stream);
    }
  }

  void makeWait(long stream, long event) throws DriverException {
    try (var _ = Driver.enter(context)) {
      Driver.makeWait(stream, event);
    }
  }
}
