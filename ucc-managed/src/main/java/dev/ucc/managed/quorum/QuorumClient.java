package dev.ucc.managed.quorum;

import dev.ucc.UccException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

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
   * @param expectedMembers how many the first quorum waits for, up to the join timeout; 0 if
   *     unknown
   * @param timeout the limit on connecting, and on each ask, allgather and vote
   */
  public record Options(
      List<InetSocketAddress> addresses,
      String secret,
      String name,
      long step,
      int expectedMembers,
      Duration timeout) {
    /** Checks the name and the step. */
    public Options {
      if (name.isBlank() || name.length() > MAX_NAME_CHARS) {
        throw new IllegalArgumentException(
            "a member's name must have 1 to " + MAX_NAME_CHARS + " characters: '" + name + "'");
      }
      if (step < 0) {
        throw new IllegalArgumentException("a member's step must be 0 or more, not " + step);
      }
    }

    /** Leaves out the secret. */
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

  private static final int MAX_NAME_CHARS = 256;
  private static final int MAX_VALUE_BYTES = 64 * 1024;

  private final SharedMember member;
  private final Uplink uplink;

  private QuorumClient(SharedMember member, Uplink uplink) {
    this.member = member;
    this.uplink = uplink;
  }

  /**
   * Joins, and returns once the lighthouse has admitted this member.
   *
   * @throws UccException if it is not reached in time, or a live member has the name
   */
  public static QuorumClient connect(Options options, Listener listener)
      throws InterruptedException {
    long limitNanos = TimeUnit.NANOSECONDS.convert(options.timeout());
    Peer peer = new Peer(options.name(), new SecureRandom().nextLong(1, Long.MAX_VALUE));
    SharedMember member =
        new SharedMember(
            later ->
                new Member(
                    peer, options.step(), options.expectedMembers(), limitNanos, listener, later));
    QuorumClient client;
    try {
      client = new QuorumClient(member, new Uplink(member, options, limitNanos));
    } catch (IOException e) {
      throw new UccException(peer.name() + " cannot reach the lighthouse; " + e.getMessage(), e);
    }
    client.uplink.start();
    try {
      member.call(Member::admission).get(limitNanos, TimeUnit.NANOSECONDS);
      return client;
    } catch (ExecutionException e) {
      client.close();
      throw new UccException(
          String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
    } catch (TimeoutException e) {
      String reason = member.call(Member::timedOut);
      client.close();
      throw new UccException(peer.name() + " " + reason, e);
    } catch (InterruptedException e) {
      client.close();
      throw e;
    }
  }

  /**
   * Asks for the next step's quorum; this outlasts a restart of the lighthouse. After a timeout the
   * member may ask again. A step that it has not voted on counts as a no.
   */
  public CompletableFuture<Quorum> ask() {
    return member.call(m -> m.ask(System.nanoTime()));
  }

  /**
   * Gives each member of the quorum every member's value, of at most 64 KiB, in the order of index.
   * Call it between ask and vote, one at a time. It fails as soon as the quorum is broken.
   */
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    if (value.length > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "allgather: " + value.length + " bytes are over the limit of " + MAX_VALUE_BYTES);
    }
    return member.call(m -> m.allgather(quorumId, value, System.nanoTime()));
  }

  /** Says that the member's state is about to be overwritten, and is worthless until loaded. */
  public void loading() {
    member.run(m -> m.holds(false));
  }

  /**
   * Says that the member now holds its donor's state, as of the last quorum that it was given. It
   * then participates in the next quorum even if this step fails.
   */
  public void loaded() {
    member.run(m -> m.holds(true));
  }

  /**
   * Votes yes. See {@link #veto} for no. The step commits if all members vote yes.
   *
   * <p>If it commits, the caller must apply the step before it asks again. If others do not vote in
   * time, the step is aborted. The future fails only if no lighthouse can tell the outcome in time,
   * or this member was refused; the client is then of no more use ({@link #failed}). Without an
   * open step, as after a failed ask or a break, the answer is no at once.
   */
  public CompletableFuture<Decision> vote() {
    return member.call(m -> m.vote(System.nanoTime()));
  }

  /**
   * Votes no, which breaks the quorum for all at once, so the step is sure not to commit. Call it
   * as soon as an error is known. It does nothing without an open step, or after a vote.
   */
  public void veto(String reason) {
    member.run(m -> m.veto(reason));
  }

  /** Returns the number of steps in this member's state, or -1 between loading and loaded. */
  public long step() {
    return member.call(Member::step);
  }

  /** Returns whether the client has ended for good, so that every ask fails with the cause. */
  public boolean failed() {
    return member.call(Member::failed);
  }

  /** Leaves. Steps that have been decided stand; an open one is aborted. */
  @Override
  public void close() {
    uplink.stop(member.call(Member::leave));
  }
}
