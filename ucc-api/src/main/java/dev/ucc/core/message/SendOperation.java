package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Engine;
import dev.ucc.jit.SegmentCopy;
import org.jspecify.annotations.Nullable;

/** A user's message on its way out. */
final class SendOperation extends MessageOperation {
  final Send send = new Send(this);

  /** For a message to this rank itself, the copy that is being fetched from a device. */
  @Nullable Packet copy;

  /** The receive of a {@code sendReceive}, which whoever waits for this must advance too. */
  @Nullable ReceiveOperation companion;

  SendOperation(Engine engine, PendingMessages pending, FailureDetector detector, Members members) {
    super(engine, pending, detector, members);
  }

  void start(
      Buffer buffer,
      int destination,
      int tag,
      boolean confined,
      boolean synchronous,
      @Nullable DeviceChunks chunks) {
    begin(buffer, destination, tag, confined, chunks);
    long bytes = buffer.byteSize();
    send.reset(memory(), 0, chunks == null ? bytes : 0, bytes);
    send.labelled(tag, MessageStatus.code(buffer.type()), 0, bytes);
    send.synchronous = synchronous || chunks != null;
    send.device = chunks;
    send.channel = null;
    send.granted = 0;
  }

  @Override
  Transfer transfer() {
    return send;
  }

  @Override
  boolean knowsLength() {
    return copy != null || hasMoved();
  }

  @Override
  int resumeTransfer() {
    if (copy == null) {
      return send.resume();
    }
    long count = send.room;
    SegmentCopy.copy(send.memory, 0, copy.memory, send.moved, count);
    send.advance(count);
    send.done = send.moved == send.bytes;
    return count > 0 ? 1 : 0;
  }

  @Override
  public int poll() {
    int work = companion == null || companion.isReached() ? 0 : companion.poll();
    Channel channel = send.channel;
    if (channel != null && !isReached()) {
      send.resume();
      work += channel.poll(true);
    }
    return work;
  }

  @Override
  public boolean needsRounds() {
    return send.channel == null || chunks != null;
  }

  @Override
  public long accept(Receive receive, Envelope message) {
    throw new AssertionError("a send matches nothing");
  }

  @Override
  public boolean hasMoved() {
    return send.granted > 0 || send.done;
  }

  @Override
  protected void recycle() {
    companion = null;
    copy = null;
    pending.spareSends.give(this);
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public String describe() {
    return "send to rank " + peer + " on " + members.name();
  }

  @Override
  public String describeWithTag() {
    return "send to rank " + peer + " with " + tagText() + " on " + members.name();
  }

  @Override
  void traceEnd(Object started) {
    pending.trace.finish(started, true, peer, tag, send.bytes);
  }

  @Override
  public String need() {
    return "receiving rank " + members.rank() + "'s message with " + tagText();
  }

  @Override
  public boolean survivesClose(int rank, long messagesSent) {
    return false;
  }
}
