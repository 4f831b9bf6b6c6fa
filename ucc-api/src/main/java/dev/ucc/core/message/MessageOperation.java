package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.MemoryType;
import dev.ucc.Team;
import dev.ucc.core.link.Transfer;
import dev.ucc.core.progress.Operation;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A send, a receive or a probe. */
public abstract class MessageOperation extends Operation implements Transfer.Owner {
  final PostOffice office;
  final int peer;
  final int tag;
  final Transfer transfer = new Transfer(this);
  final @Nullable Buffer buffer;
  private @Nullable Shuttle shuttle;
  private long awaitedSince;
  private @Nullable MessageOperation companion;

  MessageOperation(
      PostOffice office, @Nullable Buffer buffer, int peer, int tag, boolean confined) {
    super(office.engine());
    this.office = office;
    this.buffer = buffer;
    this.peer = peer;
    this.tag = tag;
    reset(confined);
  }

  /** Returns the other rank, or {@link Team#ANY_SOURCE}. */
  public int peer() {
    return peer;
  }

  /** Returns the user's memory, which is empty for a probe and on a device. */
  public final MemorySegment memory() {
    return buffer == null || isOnDevice() ? MemorySegment.NULL : buffer.segment();
  }

  final boolean isOnDevice() {
    return buffer != null && !buffer.memoryType().equals(MemoryType.HOST);
  }

  /** Takes hold of the buffer's device, if it is on one. */
  final void holdDevice(boolean outward) {
    if (buffer != null && isOnDevice()) {
      shuttle = new Shuttle(office.home().holdDevice(buffer, outward), buffer.address(), outward);
    }
  }

  final void releaseDevice() {
    if (shuttle != null) {
      shuttle.close();
      shuttle = null;
    }
  }

  /**
   * Returns the transfer, set to move the buffer's first bytes.
   *
   * @param local for a buffer on a device, the host memory that is its other end in place of a link
   */
  final Transfer transfer(int rank, long bytes, @Nullable MemorySegment local) {
    if (shuttle == null) {
      return transfer.of(rank, memory(), 0, bytes, bytes);
    }
    shuttle.begin(bytes, local);
    office.stage(this);
    return transfer.inChunks(rank, bytes);
  }

  /** Advances a message on a device, and returns how many things it did. */
  final int stepDevice() {
    int work = transfer.poll(false);
    try {
      if (shuttle != null && shuttle.step(transfer)) {
        finish();
        work++;
      }
    } catch (IOException | RuntimeException e) {
      office.home().broke(this, e);
    }
    return work;
  }

  /** Says what the other rank would have to do, such as {@code sending a message with tag 3}. */
  public abstract String need();

  /** Returns whether it can still end well though a rank has closed after so many messages here. */
  public abstract boolean survivesClose(int rank, long messagesSent);

  /** Returns for how long somebody has waited. A receive that is only posted has no deadline. */
  public final long awaitedNanos(long nowNanos) {
    awaitedSince = !isAwaited() ? 0 : awaitedSince == 0 ? nowNanos : awaitedSince;
    return awaitedSince == 0 ? 0 : nowNanos - awaitedSince;
  }

  @Override
  protected final void unwatched() {
    awaitedSince = 0;
  }

  final String tagText() {
    return tag == Team.ANY_TAG ? "any tag" : "tag " + tag;
  }

  @Override
  public int poke() {
    return transfer.poll(false) + (companion == null ? 0 : companion.poke());
  }

  /** Has whoever waits for this advance another operation too, which may be confined to it. */
  public final void accompany(MessageOperation other) {
    companion = other;
  }

  @Override
  public final void interrupted() {
    office.home().interrupted(this);
  }

  @Override
  public final long signature(int word) {
    return 0;
  }

  @Override
  public final void check(Transfer receive, long word0, long word1, long word2, long blockBytes) {
    if (blockBytes != receive.blockBytes()) {
      throw new IllegalStateException(
          blockBytes + " bytes came where " + receive.blockBytes() + " were asked for");
    }
  }

  @Override
  public final void moved(Transfer moved) {
    markActive();
    if (moved.isDone() && !isOnDevice()) {
      finish();
    }
  }

  @Override
  public final void broke(RuntimeException cause) {
    office.home().broke(this, cause);
  }

  /** Ends the operation, whose data has all been moved. */
  void finish() {
    office.end(this, null);
  }
}
