package dev.ucc.core.message;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One message on its way out of or into memory. It can be used again once it is done. */
public abstract sealed class Transfer permits Send, Receive {
  /** The operation that a transfer works for. */
  public interface Owner {
    /** Returns whether the current thread may touch the memory. */
    boolean mayTouch();

    /**
     * Checks the message that a receive has matched, before any of it is stored.
     *
     * @return how many of its bytes are wanted
     */
    long accept(Receive receive, Envelope message);

    /** Tells that a transfer has advanced, but not to its end. */
    void moved();

    /** Tells that a transfer is done. */
    void finished();

    /** Tells that {@link #accept} or the memory has thrown, which must fail the team. */
    void broke(Throwable cause);
  }

  static final int NO_SLOT = -1;

  final Owner owner;
  MemorySegment memory = MemorySegment.NULL;
  long offset;

  /** How many bytes from {@link #offset} on can be moved now. */
  long room;

  /** The bytes to move in all, and those that have been. */
  long bytes;

  long moved;

  /** Up to which byte the receiver has asked for a long message. */
  long granted;

  /** Its number at its own channel and at the peer's, during a rendezvous. */
  int slot = NO_SLOT;

  int peerSlot;
  @Nullable Channel channel;
  boolean done;

  /** The user's memory, if that is on a device. */
  @Nullable DeviceChunks device;

  /** Whether the transport moves it by itself, through {@link DirectMessages}. */
  boolean direct;

  Transfer(Owner owner) {
    this.owner = owner;
  }

  /** Says what to move. Memory on a device has no room until a chunk of it is on the host. */
  final void reset(MemorySegment memory, long offset, long room, long bytes) {
    this.memory = memory;
    this.offset = offset;
    this.room = room;
    this.bytes = bytes;
    moved = 0;
    done = false;
    direct = false;
  }

  final void advance(long count) {
    offset += count;
    room -= count;
    moved += count;
  }

  final void finish() {
    if (slot != NO_SLOT) {
      Objects.requireNonNull(channel).release(this);
    }
    done = true;
    memory = MemorySegment.NULL;
    owner.finished();
  }

  /** Returns whether the memory's arena is why something has thrown, and then tells the owner. */
  final boolean brokeBy(IllegalStateException thrown) {
    if (memory.scope().isAlive()) {
      return false;
    }
    owner.broke(thrown);
    return true;
  }

  /** Returns how many bytes it was set to move. */
  public final long bytes() {
    return bytes;
  }

  /** Does what only a thread that may touch the memory can, and returns the work done. */
  public abstract int resume();
}
