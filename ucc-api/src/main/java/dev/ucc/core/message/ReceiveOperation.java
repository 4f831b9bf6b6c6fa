package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Failure;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A user's wait for a message: a receive or, without a buffer, a probe. */
final class ReceiveOperation extends MessageOperation {
  private final Mailbox mailbox;
  private final @Nullable Channel[] channels;
  private final Receive receive;
  private long wantedType;
  private boolean matched;

  // The message, once it is matched.
  private int source;
  private int sentTag;
  private long sentType;
  private long sentBytes;

  /** Takes the channels of the team's members, as far as they have one. */
  ReceiveOperation(
      Engine engine,
      PendingMessages pending,
      FailureDetector detector,
      Members members,
      Mailbox mailbox,
      @Nullable Channel[] channels) {
    super(engine, pending, detector, members);
    this.mailbox = mailbox;
    this.channels = channels;
    receive = mailbox.newReceive(this);
  }

  /** Starts to wait for the message that it has begun for. */
  void post() {
    int from = peer;
    long bytes = buffer == null ? 0 : buffer.byteSize();
    wantedType = buffer == null ? 0 : MessageStatus.code(buffer.type());
    matched = false;
    source = from;
    receive.reset(memory(), 0, chunks == null ? bytes : 0, bytes);
    receive.device = chunks;
    receive.probing = buffer == null;
    receive.paced = isConfined() || chunks != null;
    if (from == Team.NO_RANK) {

      close(null);
      return;
    }
    mailbox.matcher.post(receive, from < 0 ? from : members.worldRank(from), tag);
    if (matched && receive.channel != null) {
      receive.channel.connection.flush(); // A grant or credit may be due.
    }
  }

  @Override
  public long accept(Receive matching, Envelope message) {
    matched = true;
    source = members.teamRank(message.source);
    sentTag = message.tag();
    sentType = message.label1;
    sentBytes = message.length;
    if (message.offer != Envelope.EAGER) {
      moved();
    }
    return matching.probing || !MessageStatus.fits(sentType, sentBytes, wantedType)
        ? 0
        : Math.min(sentBytes, matching.bytes);
  }

  @Override
  void complete() {
    close(receive.bytes == sentBytes || buffer == null ? null : refusal(buffer));
  }

  private Failure refusal(Buffer given) {
    MessageStatus message = new MessageStatus(source, sentTag, sentType, sentBytes);
    String lead = ": the message is " + message + ", but the buffer is ";
    return MessageStatus.fits(sentType, sentBytes, wantedType)
        ? _ -> new MessageTruncatedException(describe() + lead + "only " + given, message)
        : _ -> new CollectiveMismatchException(describe() + lead + given);
  }

  @Override
  protected Status status() {
    return source == Team.NO_RANK
        ? MessageStatus.NOBODY
        : new MessageStatus(source, sentTag, receive.probing ? sentType : wantedType, sentBytes);
  }

  /** Waits for the end, and returns what has come. */
  Status get() {
    join();
    Status status = status();
    recycle();
    return status;
  }

  @Override
  public int poll() {
    Channel channel = source < 0 ? null : channels[source];
    int work = receive.paced ? receive.resume() : 0;
    return channel == null ? work : work + channel.poll(true);
  }

  @Override
  public boolean needsRounds() {
    return source < 0 || channels[source] == null || chunks != null;
  }

  @Override
  Transfer transfer() {
    return receive;
  }

  @Override
  boolean knowsLength() {
    return matched;
  }

  @Override
  public boolean hasMoved() {
    return matched;
  }

  @Override
  protected boolean cancel() {
    return withdraw(
        cancelled -> new CancellationException(cancelled.describe() + ": it was cancelled"));
  }

  /** Ends the receive unless a message has matched it, and returns whether it did. */
  boolean withdraw(Failure failure) {
    if (isReached() || matched) {
      return false;
    }
    mailbox.matcher.withdraw(receive);
    close(failure);
    return true;
  }

  @Override
  protected void recycle() {
    pending.spareReceives.give(this);
  }

  @Override
  public int peer() {
    return source;
  }

  @Override
  public String describe() {
    return what() + " on " + members.name();
  }

  @Override
  public String describeWithTag() {
    return what() + " with " + tagText() + " on " + members.name();
  }

  private String what() {
    return (receive.probing ? "probe" : "receive")
        + (peer == Team.ANY_SOURCE ? " from any rank" : " from rank " + peer);
  }

  @Override
  public String note() {
    Envelope other =
        matched || peer < 0 ? null : mailbox.matcher.peek(members.worldRank(peer), Team.ANY_TAG);
    other = matched || other != null ? other : mailbox.matcher.peek(Team.ANY_SOURCE, Team.ANY_TAG);
    return other == null
        ? ""
        : "a message from rank "
            + members.teamRank(other.source)
            + " with tag "
            + other.tag()
            + " has come, and no receive wants it";
  }

  @Override
  void traceEnd(Object started) {
    if (matched && !receive.probing) {
      pending.trace.finish(started, false, source, sentTag, sentBytes);
    }
  }

  @Override
  public String need() {
    return "sending rank " + members.rank() + " a message with " + tagText();
  }

  @Override
  public boolean survivesClose(int rank, long messagesSent) {
    Channel channel = channels[rank];
    return matched || (channel == null ? 0 : channel.arrived) < messagesSent;
  }
}
