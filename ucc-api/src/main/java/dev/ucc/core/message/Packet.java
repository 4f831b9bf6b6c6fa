package dev.ucc.core.message;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A copy of a frame's body that could not go straight to its place: no receive was posted, or the
 * thread that read it may not touch the receive's memory.
 */
final class Packet extends Envelope {
  final MemorySegment memory;
  final MatchQueue.Entry<Packet> entry = new MatchQueue.Entry<>(this);

  /** How many of its bytes a receive has taken. */
  long taken;

  /** False while its body is still being read from the link. */
  boolean complete;

  /** The receive that it belongs to, once it has one. */
  @Nullable Receive receiver;

  /** This rank's synchronous send to itself, which ends when the message is matched. */
  @Nullable Send ownSend;

  /** The next one that its receive holds, or in its pool. */
  @Nullable Packet next;

  Packet(MemorySegment memory) {
    this.memory = memory;
  }
}
