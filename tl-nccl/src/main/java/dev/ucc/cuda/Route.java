package dev.ucc.cuda;

import dev.ucc.tl.nccl.driver.DriverException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way from one context to another, or to itself, with the two events that fence its copies.
 *
 * <p>A wait takes what its event stands for at that moment. So an event is free again as soon as
 * the wait is enqueued, and callers share it by holding this object's lock from record to wait. The
 * lock is taken before a context is entered: a virtual thread may change its carrier at a lock.
 */
final class Route {
  final DeviceContext source;
  final DeviceContext target;
  private final Hop direct;
  private final @Nullable Relay relay;

  // Each is 0 until it is made, which on a route within one context is never.
  private long outputsFree;
  private long copied;

  /** Takes the context to go through, if the copies are to take two hops. */
  Route(DeviceContext source, @Nullable DeviceContext via, DeviceContext target)
      throws DriverException {
    this.source = source;
    this.target = target;
    direct = Hop.between(source, target);
    relay = via == null ? null : new Relay(source, via, target);
  }

  boolean goesThrough(int device) {
    return relay != null && relay.via().device() == device;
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
      outputsFree = target.createEvent();
    }
    if (relay == null) {
      direct.enableAccess();
    } else {
      relay.open();
    }
    copied = source.createEvent();
  }

  /** Puts the source's later work after the target's earlier work. */
  synchronized void awaitTarget(long sourceStream, long targetStream) throws DriverException {
    fence(outputsFree, target, targetStream, source, sourceStream);
  }

  /** Puts the target's later work after the source's earlier work. */
  synchronized void awaitSource(long sourceStream, long targetStream) throws DriverException {
    fence(copied, source, sourceStream, target, targetStream);
  }

  private void fence(
      long event, DeviceContext first, long firstStream, DeviceContext then, long thenStream)
      throws DriverException {
    if (!isLocal()) {
      first.record(event, firstStream);
      then.makeWait(thenStream, event);
    }
  }

  void copy(List<MatrixCopy> copies, long sourceStream) throws DriverException {
    for (MatrixCopy copy : copies) {
      if (relay == null || !relay.copy(copy.from(), copy.to(), sourceStream)) {
        direct.copy(copy.from(), copy.to(), sourceStream);
      }
    }
  }

  synchronized void close() throws DriverException {
    try {
      target.destroyEvent(outputsFree);
      source.destroyEvent(copied);
    } finally {
      if (relay != null) {
        relay.close();
      }
    }
  }
}
