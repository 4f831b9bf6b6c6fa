package dev.ucc.managed.member;

import dev.ucc.UccException;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.StateVersion;
import dev.ucc.spi.Encryption;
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
 * A member's connection to the lighthouse. Its thread sends heartbeats and reconnects. Futures
 * complete and the listener runs on that thread or on a caller's, with no lock held; what they run
 * must not block, or heartbeats stop. Thread-safe.
 */
public final class QuorumClient implements QuorumService {
  /**
   * Who joins which lighthouse.
   *
   * @param addresses the lighthouse's, tried in turn
   * @param name stays the same when the process is restarted; the client adds an incarnation
   * @param step that of the member's own state: 0, or its checkpoint's
   * @param warnAfter when the listener hears of an ask that has no answer
   */
  public record Options(
      List<InetSocketAddress> addresses,
      String secret,
      Encryption encryption,
      String name,
      long step,
      MemberSettings terms,
      Duration warnAfter) {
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

  private static final int MAX_NAME_CHARS = 256;
  private static final int MAX_VALUE_BYTES = 64 * 1024;

  private final SharedMember member;
  private final LighthouseConnection uplink;

  private QuorumClient(SharedMember member, LighthouseConnection uplink) {
    this.member = member;
    this.uplink = uplink;
  }

  /**
   * Joins, and returns once the lighthouse has admitted this member, or said that the job is over.
   *
   * @throws UccException if it is not reached in time, or a live member has the name
   */
  public static QuorumClient connect(Options options, MemberListener listener)
      throws InterruptedException {
    long limitNanos = options.terms().timeoutNanos();
    MemberId peer =
        new MemberId(options.name(), new SecureRandom().nextLong(1, Long.MAX_VALUE / 2));
    long warnNanos = TimeUnit.NANOSECONDS.convert(options.warnAfter());
    SharedMember member =
        new SharedMember(
            later ->
                new MemberProtocol(
                    peer, options.step(), options.terms(), warnNanos, listener, later));
    QuorumClient client;
    try {
      client =
          new QuorumClient(member, new LighthouseConnection(member, listener, options, limitNanos));
    } catch (IOException e) {
      throw new UccException(peer.name() + " cannot reach the lighthouse; " + e.getMessage(), e);
    }
    client.uplink.start();
    try {
      member.call(MemberProtocol::admission).get(limitNanos, TimeUnit.NANOSECONDS);
      return client;
    } catch (ExecutionException e) {
      client.leave(false);
      throw new UccException(
          String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()), e);
    } catch (TimeoutException e) {
      String reason = member.call(MemberProtocol::timedOut);
      client.leave(false);
      throw new UccException(peer.name() + " " + reason, e);
    } catch (InterruptedException e) {
      client.leave(false);
      throw e;
    }
  }

  @Override
  public CompletableFuture<Quorum> ask() {
    return member.call(m -> m.ask(System.nanoTime()));
  }

  @Override
  public void withdraw(String reason) {
    member.run(m -> m.withdraw(reason));
  }

  @Override
  public CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value) {
    if (value.length > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "allgather: " + value.length + " bytes are over the limit of " + MAX_VALUE_BYTES);
    }
    return member.call(m -> m.allgather(quorumId, value, System.nanoTime()));
  }

  @Override
  public CompletableFuture<Agreement> compare(long digest, boolean closing) {
    return member.call(m -> m.compare(digest, closing, System.nanoTime()));
  }

  @Override
  public void loading() {
    member.run(m -> m.holds(false));
  }

  @Override
  public void loaded() {
    member.run(m -> m.holds(true));
  }

  @Override
  public void rewound(long step) {
    member.run(m -> m.rewound(step));
  }

  @Override
  public CompletableFuture<Decision> vote(long calls) {
    return member.call(m -> m.vote(calls, System.nanoTime()));
  }

  @Override
  public void veto(String reason, int suspect) {
    member.run(m -> m.veto(reason, suspect));
  }

  @Override
  public void unheard(long quorumId, List<Integer> indices) {
    member.run(m -> m.unheard(quorumId, indices));
  }

  @Override
  public StateVersion state() {
    return member.call(MemberProtocol::state);
  }

  @Override
  public Standing standing() {
    return member.call(MemberProtocol::standing);
  }

  @Override
  public String lastDrift() {
    return member.call(MemberProtocol::lastDrift);
  }

  @Override
  public String whyEnded() {
    return member.call(MemberProtocol::whyEnded);
  }

  @Override
  public Duration heartbeatTimeout() {
    return Duration.ofNanos(member.call(MemberProtocol::heartbeatTimeoutNanos));
  }

  @Override
  public void leave(boolean finished) {
    uplink.stop(member.call(m -> m.leave(finished)));
  }

  @Override
  public void drop() {
    member.run(m -> m.fail("the manager was killed"));
    uplink.stop(false);
  }
}
