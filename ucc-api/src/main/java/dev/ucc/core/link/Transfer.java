package dev.ucc.core.link;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** One send or receive on a {@link Stream}. It can be used again once it is done. */
public final class Transfer {
  /** The call that a transfer works for. */
  public interface Owner {
    /** Returns whether the current thread may touch the memory. */
    boolean mayTouch();

    /** Returns word 0, 1 or 2 of what goes with each frame that is sent. */
    long signature(int word);

    /** Checks what came with a frame, before any of it is stored, and throws if it differs. */
    void check(Transfer receive, long word0, long word1, long word2, long blockBytes);

    /** Tells that the transfer has advanced, perhaps to its end. */
    void moved(Transfer transfer);

    /** Tells that {@link #check} or the memory has thrown. The stream is closed by then. */
    void broke(RuntimeException cause);
  }

  final Owner owner;
  MemorySegment memory = MemorySegment.NULL;
  long offset;
  long left;

  /** How many of the bytes that are left lie in {@link #memory}. */
  long room;

  boolean started;
  boolean done;
  @Nullable Transfer next;
  private long blockBytes;
  private int rank;
  private @Nullable Stream stream;

  public Transfer(Owner owner) {
    this.owner = owner;
  }

  /** Says what to move, and the peer's rank in the team, which only the owner uses. */
  public Transfer of(int rank, MemorySegment memory, long offset, long bytes, long blockBytes) {
    this.rank = rank;
    this.memory = memory;
    this.offset = offset;
    this.left = bytes;
    this.room = bytes;
    this.blockBytes = blockBytes;
    started = false;
    done = false;
    return this;
  }

  /** As {@link #of}, for bytes that pass {@link #through} one chunk of memory after another. */
  public Transfer inChunks(int rank, long bytes) {
    of(rank, MemorySegment.NULL, 0, bytes, bytes).room = 0;
    return this;
  }

  /** Gives the memory of the next chunk. */
  public void through(MemorySegment chunk, long bytes) {
    memory = chunk;
    offset = 0;
    room = bytes;
  }

  public long room() {
    return room;
  }

  /** Moves the current chunk to or from all of the bytes in host memory, in place of a link. */
  public void moveLocally(MemorySegment whole, boolean outward) {
    if (outward) {
      MemorySegment.copy(memory, offset, whole, blockBytes - left, room);
    } else {
      MemorySegment.copy(whole, blockBytes - left, memory, offset, room);
    }
    advance(room);
    if (left == 0) {
      finish();
    }
  }

  /** Returns whether the current thread can move any of what is left. */
  boolean isMovable() {
    return (room > 0 || left == 0) && owner.mayTouch();
  }

  public int rank() {
    return rank;
  }

  public long blockBytes() {
    return blockBytes;
  }

  public boolean isDone() {
    return done;
  }

  /**
   * Works on this transfer's link, and returns how many things it did.
   *
   * @param insist whether to read even if the link was last seen quiet
   */
  public int poll(boolean insist) {
    return done || stream == null ? 0 : stream.poll(this, insist);
  }

  void join(Stream stream) {
    this.stream = stream;
  }

  void advance(long bytes) {
    offset += bytes;
    left -= bytes;
    room -= bytes;
  }

  void finish() {
    done = true;
    memory = MemorySegment.NULL;
  }
}
