package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Status;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A wait for a message: a receive or, without a buffer, a probe. */
public final class Receive extends MessageOperation {
  /** Its place among the receives that have had to wait. */
  long order;

  private @Nullable Envelope envelope;

  /** Data that has come, and waits for the thread that the buffer is confined to. */
  private @Nullable MemorySegment delivered;

  Receive(PostOffice office, @Nullable Buffer buffer, int source, int tag, boolean confined) {
    super(office, buffer, source, tag, confined);
  }

  boolean isProbe() {
    return buffer == null;
  }

  /** Takes a message's envelope, and returns how many of its bytes are wanted. */
  long match(Envelope matched) {
    envelope = matched;
    markActive();
    return buffer == null || !matched.fits(buffer.type())
        ? 0
        : Math.min(matched.bytes(), buffer.byteSize());
  }

  void deliver(MemorySegment data) {
    if (isOnDevice()) {
      transfer(peer(), data.byteSize(), data);
    } else {
      delivered = data;
      poke();
    }
  }

  @Override
  public int poke() {
    MemorySegment data = delivered;
    if (data == null || isReached() || !mayTouch()) {
      return super.poke();
    }
    delivered = null;
    try {
      memory().copyFrom(data);
    } catch (IllegalStateException e) {
      broke(e);
    }
    finish();
    return 1;
  }

  @Override
  void finish() {
    Envelope message = Objects.requireNonNull(envelope);
    RuntimeException problem = null;
    if (buffer != null && !message.fits(buffer.type())) {
      problem =
          new CollectiveMismatchException(
              describe() + ": the message is " + message + ", but the buffer is " + buffer);
    } else if (buffer != null && message.bytes() > buffer.byteSize()) {
      problem =
          new MessageTruncatedException(
              describe() + ": the message is " + message + ", but the buffer is only " + buffer,
              message);
    }
    office.end(this, problem);
  }

  /** Returns what was received or probed, once this has ended well. */
  public Status status() {
    Envelope message = Objects.requireNonNull(envelope);
    return buffer == null ? message : message.as(buffer.type());
  }

  @Override
  public boolean cancel() {
    if (isReached() || envelope != null) {
      return false;
    }
    office.withdraw(this);
    office.end(this, new CancellationException(describe() + ": it was cancelled"));
    return true;
  }

  @Override
  public int peer() {
    return envelope == null ? peer : envelope.source();
  }

  @Override
  public String describe() {
    return (isProbe() ? "probe" : "receive")
        + (peer == Team.ANY_SOURCE ? " from any rank" : " from rank " + peer)
        + " on "
        + office.home().name();
  }

  @Override
  public String need() {
    return "sending rank " + office.home().rank() + " a message with " + tagText();
  }

  @Override
  public boolean survivesClose(int rank, long messagesSent) {
    return envelope != null || office.arrivedFrom(rank) < messagesSent;
  }
}
