package dev.ucc.core.message;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message on its way out. {@link Envelope} says what its labels and length hold. */
public final class Send extends Transfer {
  long label0;
  long label1;
  long label2;
  long length;

  /** Whether it must wait for its receive, however short it is. */
  boolean synchronous;

  /** Whether it is in a queue of its channel, and the next one there. */
  boolean queued;

  @Nullable Send next;

  public Send(Owner owner) {
    super(owner);
  }

  /** Says what to send. */
  public Send of(MemorySegment memory, long offset, long bytes) {
    reset(memory, offset, bytes, bytes);
    return this;
  }

  /** Says what goes in the envelope. */
  public Send labelled(long label0, long label1, long label2, long length) {
    this.label0 = label0;
    this.label1 = label1;
    this.label2 = label2;
    this.length = length;
    return this;
  }

  @Override
  public int resume() {
    if (channel != null && !done) {
      channel.resume(this);
    }
    return 0;
  }
}
