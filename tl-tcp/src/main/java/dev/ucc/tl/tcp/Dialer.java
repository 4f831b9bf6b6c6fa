package dev.ucc.tl.tcp;

import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.TlEnvironment;
import dev.ucc.tl.tcp.HandshakeMessage.Kind;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a lower rank by trying its addresses in order, round after round, with twice the patience
 * each round.
 *
 * <p>An address is ruled out if it refuses, cannot be reached, or answers as something else. One
 * that connects and then is silent or hangs up may be a slow peer, so it is tried until the core
 * gives up. Dialling fails when every address is ruled out.
 */
final class Dialer implements Opener {
  static final long FIRST_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** The rounds after which an address that takes no connection is ruled out. */
  private static final int CONNECT_ROUNDS = 3;

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final int MAX_DOUBLINGS = 7;

  private enum Stage {
    CONNECTING,
    AWAITING_CHALLENGE,
    AWAITING_WELCOME
  }

  private final TlEnvironment environment;
  private final EventLoop loop;
  private final Credentials credentials;
  private final int peer;
  private final CompletableFuture<byte[]> contact;
  private final List<Target> targets = new ArrayList<>();
  private int index;
  private int round;
  private @Nullable Handshake attempt;
  private Stage stage = Stage.CONNECTING;

  /** When the attempt runs out of patience or, if there is none, when the next may start. */
  private long dueNanos;

  Dialer(TlEnvironment environment, EventLoop loop, Credentials credentials, int peer) {
    this.environment = environment;
    this.loop = loop;
    this.credentials = credentials;
    this.peer = peer;
    this.contact = environment.lookup(peer, Contact.KEY);
  }

  @Override
  public @Nullable Connection advance(long nowNanos) throws IOException {
    if (targets.isEmpty()) {
      if (!contact.isDone()) {
        return null;
      }
      readContact();
      dueNanos = nowNanos;
    }
    while (attempt != null || nowNanos - dueNanos >= 0) {
      Target target = targets.get(index);
      if (!target.ruledOut) {
        try {
          Connection connection = step(target, nowNanos);
          if (connection != null || isWorthWaiting(nowNanos)) {
            return connection;
          }
          long seconds = TimeUnit.NANOSECONDS.toSeconds(doubled(FIRST_PATIENCE_NANOS));
          boolean connected = stage != Stage.CONNECTING;
          target.outcome = (connected ? "connected, but " : "") + "no answer in " + seconds + " s";
          target.ruledOut = !connected && ++target.timeouts >= CONNECT_ROUNDS;
        } catch (IOException e) {
          target.outcome = Reasons.of(e);
          target.ruledOut = stage == Stage.CONNECTING || e instanceof ProtocolException;
        }
      }
      moveOn(nowNanos);
    }
    return null;
  }

  private void readContact() throws IOException {
    Contact published;
    try {
      published = Contact.decode(contact.join());
    } catch (CompletionException | CancellationException | IllegalArgumentException e) {
      throw new IOException(
          "cannot learn the address of " + environment.describe(peer) + ": " + Reasons.of(e), e);
    }
    List<InetSocketAddress> dialable =
        environment.loopbackOnly()
            ? published.addresses()
            : ListenPolicy.dialable(published.addresses(), published.networkId());
    for (InetSocketAddress address : published.addresses()) {
      var target = new Target(address);
      if (!dialable.contains(address)) {
        target.outcome = "not tried, as on this host that address is its own";
        target.ruledOut = true;
      }
      targets.add(target);
    }
  }

  private @Nullable Connection step(Target target, long nowNanos) throws IOException {
    if (attempt == null) {
      stage = Stage.CONNECTING;
      dueNanos = nowNanos + doubled(FIRST_PATIENCE_NANOS);
      attempt = new Handshake(loop.dial(target.address), credentials);
      attempt.connection.watch.want(false, true);
    }
    Connection connection = attempt.connection;
    int rank = environment.rank();
    if (stage == Stage.CONNECTING) {
      if (connection.watch.writable && connection.finishConnect()) {
        stage = Stage.AWAITING_CHALLENGE;
        dueNanos = nowNanos + doubled(FIRST_PATIENCE_NANOS);
        connection.watch.want(true, false);
        attempt.send(Kind.HELLO, rank, peer);
      }
      return null;
    }
    HandshakeMessage message = attempt.receive();
    if (message == null) {
      return null;
    }
    if (stage == Stage.AWAITING_CHALLENGE) {
      attempt.check(message, Kind.CHALLENGE, rank, peer);
      stage = Stage.AWAITING_WELCOME;
      attempt.send(Kind.RESPONSE, rank, peer);
      return null;
    }
    attempt.check(message, Kind.WELCOME, rank, peer);
    attempt = null;
    return connection;
  }

  private boolean isWorthWaiting(long nowNanos) {
    // After our response the peer may already be using the connection, so only it may drop it.
    return stage == Stage.AWAITING_WELCOME || nowNanos - dueNanos < 0;
  }

  private void moveOn(long nowNanos) throws IOException {
    cancel();
    if (targets.stream().allMatch(target -> target.ruledOut)) {
      throw new IOException(
          "cannot connect to %s: %s; check that it is running, and any firewall (%s, %s)"
              .formatted(
                  environment.describe(peer),
                  status(),
                  TcpTransport.IFACE,
                  TcpTransport.PORT_RANGE));
    }
    dueNanos = nowNanos;
    if (++index == targets.size()) {
      dueNanos += doubled(FIRST_PAUSE_NANOS);
      index = 0;
      round++;
    }
  }

  private long doubled(long firstNanos) {
    return firstNanos << Math.min(round, MAX_DOUBLINGS);
  }

  @Override
  public String status() {
    var text = new StringJoiner(", ").setEmptyValue("it has not published its address");
    for (Target target : targets) {
      text.add(Contact.format(target.address) + " (" + target.outcome + ")");
    }
    return text.toString();
  }

  @Override
  public void cancel() {
    if (attempt != null) {
      attempt.connection.close();
      attempt = null;
    }
  }

  private static final class Target {
    final InetSocketAddress address;
    String outcome = "no answer yet";
    int timeouts;
    boolean ruledOut;

    Target(InetSocketAddress address) {
      this.address = address;
    }
  }
}
