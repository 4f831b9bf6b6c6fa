package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.Team;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.failure.WatchedMessage;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Failure;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A user's send, receive or probe that did not complete at once. */
abstract sealed class MessageOperation extends WatchedMessage implements Transfer.Owner
    permits SendOperation, ReceiveOperation {
  final PendingMessages pending;
  final FailureDetector detector;
  final Members members;

  /** The other rank in the team, which a receive may leave open. */
  int peer;

  int tag;

  /** Null for a probe, and once the operation has ended. */
  @Nullable Buffer buffer;

  @Nullable DeviceChunks chunks;

  /** Its number among the pending. */
  int slot;

  /** From {@link MessageTrace#start}. */
  private @Nullable Object started;

  MessageOperation(
      Engine engine, PendingMessages pending, FailureDetector detector, Members members) {
    super(engine);
    this.pending = pending;
    this.detector = detector;
    this.members = members;
  }

  abstract Transfer transfer();

  /** Reports that it has ended well. */
  abstract void traceEnd(Object started);

  /** Returns whether a chunk from or to the device can be prepared. */
  abstract boolean knowsLength();

  /** Makes this a pending operation. */
  final void begin(
      @Nullable Buffer buffer, int peer, int tag, boolean confined, @Nullable DeviceChunks chunks) {
    this.buffer = buffer;
    this.peer = peer;
    this.tag = tag;
    this.chunks = chunks;
    slot = pending.add(this);
    started = pending.trace.start();
    begin(confined);
  }

  /** Ends the operation, unless it has ended. It allocates nothing unless a device fails. */
  final void close(@Nullable Failure failure) {
    if (!isReached()) {
      pending.remove(this);
      if (started != null && failure == null) {
        traceEnd(started);
      }
      buffer = null;
      DeviceChunks held = chunks;
      chunks = null;
      end(failure);
      if (held != null) {
        Log.ifThrows("a message failed to release its device", held::close);
      }
    }
  }

  /** Ends the operation, whose data has all been moved. */
  void complete() {
    close(null);
  }

  /** Advances a message on a device, and returns how many things it did. */
  final int stepDevice() {
    try {
      if (chunks == null || !knowsLength()) {
        return 0;
      } else if (!chunks.step(transfer())) {
        return resumeTransfer();
      }
      complete();
    } catch (IOException | RuntimeException e) {
      broke(e);
    }
    return 1;
  }

  /** Lets the transfer use the chunk that it has been given. */
  int resumeTransfer() {
    return transfer().resume();
  }

  /** Returns the user's memory, which is empty for a probe and on a device. */
  final MemorySegment memory() {
    return buffer == null || chunks != null ? MemorySegment.NULL : buffer.segment();
  }

  final String tagText() {
    return tag == Team.ANY_TAG ? "any tag" : "tag " + tag;
  }

  @Override
  public final void moved() {
    pending.markActive(this);
  }

  @Override
  public final void finished() {
    if (chunks == null) {
      complete();
    }
  }

  @Override
  public final void broke(Throwable cause) {
    detector.broke(this, cause);
  }

  @Override
  public final void prolonged() {
    if (!isReached()) {
      pending.observe(this);
      detector.watch();
    }
  }

  @Override
  public final void interrupted() {
    detector.interrupted(this);
  }
}
