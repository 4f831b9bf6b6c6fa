package dev.ucc.core.message;

import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A wait for a message, and then the storing of it. */
public final class Receive extends Transfer {
  final MatchQueue.Entry<Receive> entry = new MatchQueue.Entry<>(this);

  /** Whether it only looks at a message, and leaves it for another receive. */
  boolean probing;

  /** Whether data may have to wait in packets, so that the sender must be held back. */
  boolean paced;

  private final PacketPool pool;
  private @Nullable Packet firstHeld;
  private @Nullable Packet lastHeld;

  Receive(Owner owner, PacketPool pool) {
    super(owner);
    this.pool = pool;
  }

  /** Says where the message goes, and whether only one thread may touch that. */
  public Receive of(MemorySegment memory, long offset, long bytes, boolean confined) {
    reset(memory, offset, bytes, bytes);
    paced = confined;
    return this;
  }

  /** Takes a message's envelope, and returns whether its body should be stored. */
  @NotInlined
  boolean match(Envelope message) {
    try {
      bytes = owner.accept(this, message);
    } catch (RuntimeException e) {
      owner.broke(e);
      return false;
    }
    if (probing) {
      finish();
      return false;
    }
    room = Math.min(room, bytes);
    granted = bytes;
    channel = message.channel;
    if (channel != null) {
      channel.matched(this, message);
    }
    return true;
  }

  /** Returns whether the current thread can put so many bytes straight in their place. */
  boolean takes(long count) {
    return count <= room && firstHeld == null && owner.mayTouch();
  }

  /** Counts bytes that have been put in their place. */
  void stored(long count) {
    advance(count);
    if (moved == bytes && firstHeld == null) {
      finish();
    } else {
      owner.moved();
      if (granted < bytes) {
        Objects.requireNonNull(channel).grantMore(this);
      }
    }
  }

  /** Takes a part of its message that has gone to a packet. */
  void hold(Packet packet) {
    packet.receiver = this;
    if (lastHeld == null) {
      firstHeld = packet;
    } else {
      lastHeld.next = packet;
    }
    lastHeld = packet;
    resume();
  }

  @Override
  @NotInlined
  public int resume() {
    int work = 0;
    for (Packet packet;
        (packet = firstHeld) != null && packet.complete && owner.mayTouch();
        work++) {
      long left = Math.min(packet.bodyBytes - packet.taken, bytes - moved);
      long count = Math.min(left, room);
      if (count == 0 && left > 0) {
        break;
      }
      try {
        if (count > 0) {
          SegmentCopy.copy(packet.memory, packet.taken, memory, offset, count);
        }
      } catch (IllegalStateException e) {
        firstHeld = null;
        owner.broke(e);
        break;
      }
      packet.taken += count;
      if (count == left) {
        firstHeld = packet.next;
        lastHeld = firstHeld == null ? null : lastHeld;
        pool.give(packet);
      }
      stored(count);
    }
    return work;
  }
}
