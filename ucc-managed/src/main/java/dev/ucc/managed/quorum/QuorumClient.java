package dev.ucc.managed.quorum;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A member's connection to the lighthouse. Its thread sends heartbeats and reconnects.
 *
 * <p>A step is {@link #ask}, for a new quorum id any {@link #allgather}, on a healing member {@link
 * #loading} and {@link #loaded}, and then {@link #vote}. The client counts the steps itself. No
 * call but {@link #connect} and {@link #close} blocks. Every future ends within about the timeout,
 * and fails only with a {@code UccException} that says what was waited for. Futures complete and
 * the listener runs on the client's thread or on a caller's, with no lock held; what they run must
 * not block, or heartbeats stop. Thread-safe.
 */
public final class QuorumClient implements AutoCloseable {
  /**
   * Who joins which lighthouse.
   *
   * @param addresses the lighthouse's, tried in turn
   * @param name stays the same when the process is restarted; the client adds an incarnation
   * @param step that of the member's own state: 0, or its checkpoint's
   * @param expectedMembers how many the first quorum waits for, up to the join timeout; 0 if unknown
   * @param timeout the limit on connecting, and on each ask, allgather and vote
   */
  public record Options(
      List<InetSocketAddress> addresses,
      String secret,
      String name,
      long step,
      int expectedMembers,
      Duration timeout) {
    @Override
    public String toString() {
      return name + " of " + addresses;
    }
  }

  /** Hears that a quorum is over. */
  @FunctionalInterface
  public interface Listener {
    /**
     * Reports, once for an id, that the quorum will commit no further step: a member died, froze,
     * left or voted no (this one too), or the lighthouse is lost. It may come between steps, and
     * before the caller has seen the answer to its ask. It says nothing of a vote already cast. A
     * quorum that only gives way to a larger one is not reported.
     */
    void broken(long quorumId, String reason);
  }

  private QuorumClient() {}

  /**
   * Joins, and returns once the lighthouse has admitted this member.
   *
   * @throws dev.ucc.UccException if it is not reached in time, or a live member has the name
   */
  public static QuorumClient connect(Options options, Listener listener)
      throws InterruptedException {
    throw new UnsupportedOperationException();
  }

  /**
   * Asks for the next step's quorum; this outlasts a restart of the lighthouse. After a timeout the
   * member may ask again. A step that it has not voted on counts as a no.
   */
  public CompletableFuture<Quorum> ask() {
    throw new UnsupportedOperationException();
  }

  /**
   * Gives each member of the quorum every member's value, of at most 64 KiB, in the order of index.
   * Call it between ask and vote, one at a time. It fails as soon as the quorum is broken.
   */
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    throw new UnsupportedOperationException();
  }

  /** Says that the member's state is about to be overwritten, and is worthless until loaded. */
  public void loading() {
    throw new UnsupportedOperationException();
  }

  /**
   * Says that the member now holds its donor's state, as of the last quorum that it was given. It
   * then participates in the next quorum even if this step fails.
   */
  public void loaded() {
    throw new UnsupportedOperationException();
  }

  /** Votes yes. See {@link #veto} for no. The step commits if all members vote yes.
   *
   * <p>If it commits, the caller must apply the step before it asks again. If others do not vote in
   * time, the step is aborted. The future fails only if no lighthouse can tell the outcome in time,
   * or this member was refused; the client is then of no more use ({@link #failed}). Without an
   * open step, as after a failed ask or a break, the answer is no at once.
   */
  public CompletableFuture<Decision> vote() {
    throw new UnsupportedOperationException();
  }

  /**
   * Votes no, which breaks the quorum for all at once, so the step is sure not to commit. Call it
   * as soon as an error is known. It does nothing without an open step, or after a vote.
   */
  public void veto(String reason) {
    throw new UnsupportedOperationException();
  }

  /** Returns the number of steps in this member's state, or -1 between loading and loaded. */
  public long step() {
    throw new UnsupportedOperationException();
  }

  /** Returns whether the client has ended for good, so that every ask fails with the cause. */
  public boolean failed() {
    throw new UnsupportedOperationException();
  }

  /** Leaves. Steps that have been decided stand; an open one is aborted. */
  @Override
  public void close() {
    throw new UnsupportedOperationException();
  }
}
