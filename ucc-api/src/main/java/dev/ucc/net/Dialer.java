package dev.ucc.net;

import dev.ucc.net.Endpoint.Interest;
import dev.ucc.net.HandshakeMessage.Kind;
import dev.ucc.spi.Encryption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reaches a listener by trying its addresses in order, round after round, with twice the time for
 * an answer in each round. It never blocks, and one thread at a time may call it.
 *
 * <p>An address is ruled out if it answers as something else. A rank's address is also ruled out if
 * it takes no connection, whereas a store or a lighthouse may not have started yet. One that
 * connects and then is silent or hangs up may be slow, so it is tried until the owner gives up.
 */
public final class Dialer<E extends Endpoint> {
  /** The caller's number at a store or a lighthouse, which tell their callers apart later. */
  public static final int ANONYMOUS = -1;

  public static final long FIRST_ANSWER_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** The rounds after which a rank's address that stays silent to a connect is ruled out. */
  private static final int CONNECT_ROUNDS = 3;

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
  private static final int MAX_DOUBLINGS = 7;

  /** Starts to connect a new socket. */
  public interface Connector<E> {
    E connect(InetSocketAddress address) throws IOException;
  }

  private enum Stage {
    CONNECTING,
    AWAITING_CHALLENGE,
    SECURING,
    AWAITING_WELCOME
  }

  private final Connector<E> connector;
  private final Credentials credentials;
  private final Encryption encryption;
  private final int caller;
  private final int listener;
  private final List<Target> targets = new ArrayList<>();
  private int index;
  private int rounds;
  private @Nullable Handshake<E> attempt;
  private boolean secure;
  private Stage stage = Stage.CONNECTING;

  /** When the attempt's time is up or, if there is none, when the next may start. */
  private long dueNanos;

  /** Takes at least one address. The caller alone decides on encryption, and a listener follows. */
  public Dialer(
      List<InetSocketAddress> addresses,
      Connector<E> connector,
      Credentials credentials,
      Encryption encryption,
      int caller,
      int listener,
      long nowNanos) {
    this.connector = connector;
    this.credentials = credentials;
    this.encryption = encryption;
    this.caller = caller;
    this.listener = listener;
    dueNanos = nowNanos;
    for (InetSocketAddress address : addresses) {
      targets.add(new Target(address));
    }
  }

  /** Leaves an address untried, for a reason that {@link #status} will give. */
  public void ruleOut(InetSocketAddress address, String reason) {
    for (Target target : targets) {
      if (target.address.equals(address)) {
        target.outcome = reason;
        target.ruledOut = true;
      }
    }
  }

  /**
   * Takes the next steps, and hands over the connection once there is one.
   *
   * @throws Rejection with the status, once every address is ruled out
   */
  public @Nullable E advance(long nowNanos) throws Rejection {
    while (attempt != null || nowNanos - dueNanos >= 0) {
      Target target = targets.get(index);
      if (!target.ruledOut) {
        try {
          E endpoint = step(target, nowNanos);
          if (endpoint != null || isWorthWaiting(nowNanos)) {
            return endpoint;
          }
          long seconds = TimeUnit.NANOSECONDS.toSeconds(doubled(FIRST_ANSWER_NANOS));
          boolean connected = stage != Stage.CONNECTING;
          target.outcome = (connected ? "connected, but " : "") + "no answer in " + seconds + " s";
          target.ruledOut = !connected && isLink() && ++target.timeouts >= CONNECT_ROUNDS;
        } catch (IOException e) {
          target.outcome = SocketErrors.describe(e);
          target.ruledOut =
              e instanceof ProtocolException
                  || (stage == Stage.CONNECTING && (isLink() || OpenFiles.areExhausted(e)));
        }
      }
      moveOn(nowNanos);
    }
    return null;
  }

  private boolean isLink() {
    return credentials.service() == Service.LINK;
  }

  private @Nullable E step(Target target, long nowNanos) throws IOException {
    if (attempt == null) {
      stage = Stage.CONNECTING;
      dueNanos = nowNanos + doubled(FIRST_ANSWER_NANOS);
      InetSocketAddress address = resolve(target.address);
      secure = encryption.covers(address.getAddress());
      attempt = new Handshake<>(connector.connect(address), credentials);
      attempt.endpoint.await(Interest.CONNECT);
    }
    E endpoint = attempt.endpoint;
    if (stage == Stage.CONNECTING) {
      if (endpoint.isConnected()) {
        stage = Stage.AWAITING_CHALLENGE;
        dueNanos = nowNanos + doubled(FIRST_ANSWER_NANOS);
        endpoint.await(Interest.READ);
        attempt.send(secure ? Kind.SECURE_HELLO : Kind.HELLO, caller, listener);
        if (secure) {
          attempt.prepareTls(true);
        }
      }
      return null;
    }
    HandshakeMessage message = stage == Stage.SECURING ? null : attempt.receive();
    if (message != null && stage == Stage.AWAITING_WELCOME) {
      attempt.check(message, Kind.WELCOME, caller, listener);
      E admitted = attempt.finish();
      attempt = null;
      return admitted;
    } else if (message != null) {
      attempt.check(message, Kind.CHALLENGE, caller, listener);
      stage = Stage.SECURING;
      dueNanos = nowNanos + doubled(FIRST_ANSWER_NANOS);
    }
    if (stage == Stage.SECURING && attempt.secure()) {
      stage = Stage.AWAITING_WELCOME;
      dueNanos = nowNanos + doubled(FIRST_ANSWER_NANOS);
      attempt.send(Kind.RESPONSE, caller, listener);
    }
    return null;
  }

  /** A name may come into being later, as a pod's does, so each attempt looks it up. */
  private static InetSocketAddress resolve(InetSocketAddress given) throws IOException {
    InetSocketAddress address =
        given.isUnresolved()
            ? new InetSocketAddress(given.getHostString(), given.getPort())
            : given;
    if (address.isUnresolved()) {
      throw new IOException("the host name is unknown");
    }
    return address;
  }

  private boolean isWorthWaiting(long nowNanos) {
    // After our response a rank may already be using the connection, so only it may drop it.
    return (stage == Stage.AWAITING_WELCOME && isLink()) || nowNanos - dueNanos < 0;
  }

  private void moveOn(long nowNanos) throws Rejection {
    cancel();
    if (targets.stream().allMatch(target -> target.ruledOut)) {
      throw new Rejection(status());
    }
    dueNanos = nowNanos;
    if (++index == targets.size()) {
      dueNanos += doubled(FIRST_PAUSE_NANOS);
      index = 0;
      rounds++;
    }
  }

  private long doubled(long firstNanos) {
    return firstNanos << Math.min(rounds, MAX_DOUBLINGS);
  }

  /** Returns whether every address has had its first attempt. */
  boolean hasTriedAll() {
    return rounds > 0;
  }

  /** Returns when {@link #advance} has something to do, even if no socket is ready. */
  long dueNanos() {
    return dueNanos;
  }

  /** Returns each address with what has happened there, for a message. */
  public String status() {
    StringJoiner text = new StringJoiner(", ");
    for (Target target : targets) {
      text.add(SocketAddresses.format(target.address) + " (" + target.outcome + ")");
    }
    return text.toString();
  }

  /** Closes the attempt that is under way, if any. */
  public void cancel() {
    if (attempt != null) {
      attempt.endpoint.close();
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
