package dev.ucc.cuda;

import dev.ucc.tl.nccl.driver.Driver;
import dev.ucc.tl.nccl.driver.DriverException;
import dev.ucc.tl.nccl.driver.Peers;
import java.util.List;

/**
 * The way from one context to another, or to itself, with the two events that fence its copies.
 *
 * <p>A wait takes what its event stands for at that moment. So an event is free again as soon as
 * the wait is enqueued, and callers share it by holding this object's lock from record to wait. The
 * lock is taken before a context is entered: a virtual thread may change its carrier at a lock.
 */
final class Route {
  /** A context, and the device that it is on. */
  record End(long context, int device) {}

  final End source;
  final End target;
  private final long maxPitchBytes;

  // Each is 0 until it is made, which on a route within one context is never.
  private long outputsFree;
  private long copied;

  Route(End source, End target) throws DriverException {
    this.source = source;
    this.target = target;
    maxPitchBytes =
        Math.min(Peers.maxPitchBytes(source.device()), Peers.maxPitchBytes(target.device()));
  }

  boolean isLocal() {
    return source.equals(target);
  }

  /** Makes what the route needs, unless that is done. After a failure it may be tried again. */
  synchronized void open() throws DriverException {
    if (isLocal() || copied != 0) {
      return;
    }
    if (outputsFree == 0) {
      try (var _ = Driver.enter(target.context())) {
        outputsFree = Driver.createEvent();
      }
    }
    try (var _ = Driver.enter(source.context())) {
      if (source.device() != target.device()) {
        Peers.enableAccess(source.device(), target.device(), target.context());
      }
      copied = Driver.createEvent();
    }
  }

  /** Puts the source's later work after the target's earlier work. */
  synchronized void awaitTarget(long sourceStream, long targetStream) throws DriverException {
    fence(outputsFree, target, targetStream, source, sourceStream);
  }

  /** Puts the target's later work after the source's earlier work. */
  synchronized void awaitSource(long sourceStream, long targetStream) throws DriverException {
    fence(copied, source, sourceStream, target, targetStream);
  }

  private void fence(long event, End first, long firstStream, End then, long thenStream)
      throws DriverException {
    if (isLocal()) {
      return;
    }
    try (var _ = Driver.enter(first.context())) {
      Driver.record(event, firstStream);
    }
    try (var _ = Driver.enter(then.context())) {
      Driver.makeWait(thenStream, event);
    }
  }

  void copy(List<MatrixCopy> copies, long sourceStream) throws DriverException {
    try (var _ = Driver.enter(source.context())) {
      for (MatrixCopy copy : copies) {
        copy(copy.from(), copy.to(), sourceStream);
      }
    }
  }

  private void copy(DeviceMatrix from, DeviceMatrix to, long stream) throws DriverException {
    if (from.isContiguous() && to.isContiguous()) {
      long bytes = from.buffer().byteSize();
      Peers.copy(to.address(), target.context(), from.address(), source.context(), bytes, stream);
    } else if (Math.max(from.pitchBytes(), to.pitchBytes()) <= maxPitchBytes) {
      Peers.copyRows(
          new Peers.Rows(target.context(), to.address(), to.pitchBytes()),
          new Peers.Rows(source.context(), from.address(), from.pitchBytes()),
          from.rowBytes(),
          from.rows(),
          stream);
    } else {
      for (long row = 0; row < from.rows(); row++) {
        copy(from.sliceRows(row, 1), to.sliceRows(row, 1), stream);
      }
    }
  }

  synchronized void close() throws DriverException {
    try {
      destroy(outputsFree, target);
    } finally {
      destroy(copied, source);
    }
  }

  private static void destroy(long event, End end) throws DriverException {
    if (event != 0) {
      try (var _ = Driver.enter(end.context())) {
        Driver.destroyEvent(event);
      }
    }
  }
}
