package dev.ucc.core.message;

import dev.ucc.core.link.Connection;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message that waits for its receive. No two are equal, however alike. */
final class Arrival {
  final Envelope envelope;

  /** The link that it came over, or null if this rank sent it. */
  final @Nullable Connection via;

  /** Null if the sender has only offered it. */
  final @Nullable MemorySegment data;

  /** The sender's number for an offer. */
  final long offer;

  /** This rank's synchronous send, which ends when the message is matched. */
  @Nullable Send ownSend;

  Arrival(Envelope envelope, @Nullable Connection via, @Nullable MemorySegment data, long offer) {
    this.envelope = envelope;
    this.via = via;
    this.data = data;
    this.offer = offer;
  }
}
