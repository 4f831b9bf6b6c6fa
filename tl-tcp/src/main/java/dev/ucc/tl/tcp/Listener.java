package dev.ucc.tl.tcp;

import dev.ucc.spi.TlEnvironment;
import dev.ucc.tl.tcp.HandshakeMessage.Kind;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Admits the higher ranks of the job, whether or not this rank has asked for their links yet, and
 * drops everyone else in silence.
 *
 * <p>A caller is a stranger until it sends a signed hello. The newest stranger displaces the
 * oldest, so a crowd of them can neither use up descriptors nor keep a peer out. Dropping a slow
 * peer does no harm, because it dials again.
 */
final class Listener implements AutoCloseable {
  static final int MAX_STRANGERS = 64;
  static final long HELLO_NANOS = TimeUnit.SECONDS.toNanos(10);
  static final long RESPONSE_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** Well under {@link #MAX_STRANGERS}, so that a caller is heard before it can be displaced. */
  private static final int ACCEPTS_PER_TURN = 4;

  private static final long ACCEPT_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int MAX_ACCEPT_FAILURES = 10;
  private static final int STRANGER = -1;

  private final TlEnvironment environment;
  private final Credentials credentials;
  private final List<Acceptor> acceptors;

  /** Unauthenticated connections, oldest first: strangers, and at most one for each rank. */
  private final List<Caller> callers = new ArrayList<>();

  /** Authenticated connections that no link has taken yet, by rank. */
  private final Map<Integer, Connection> admitted = new HashMap<>();

  /** The ranks whose links have taken a connection or given up. */
  private final BitSet settled = new BitSet();

  private int acceptFailures;
  private String acceptFailure = "";
  private boolean paused;
  private long resumeAtNanos;

  Listener(TlEnvironment environment, Credentials credentials, List<Acceptor> acceptors) {
    this.environment = environment;
    this.credentials = credentials;
    this.acceptors = acceptors;
  }

  /** Returns the means to wait for a rank's call. */
  Opener expect(int rank) {
    return new Expectation(rank);
  }

  boolean hasTimers() {
    return paused || !callers.isEmpty();
  }

  /** Acts on what the event loop last saw, and returns how many ranks it admitted. */
  int advance(long nowNanos) {
    accept(nowNanos);
    if (callers.isEmpty()) {
      return 0;
    }
    int before = admitted.size();
    for (int i = 0; i < callers.size(); i++) {
      serve(callers.get(i), nowNanos);
    }
    int strangers = 0;
    for (int i = callers.size() - 1; i >= 0; i--) {
      Caller caller = callers.get(i);
      if (!caller.gone && caller.rank == STRANGER && ++strangers > MAX_STRANGERS) {
        caller.drop();
      }
      if (caller.gone) {
        callers.remove(i);
      }
    }
    return admitted.size() - before;
  }

  private void accept(long nowNanos) {
    try {
      if (paused && nowNanos - resumeAtNanos >= 0) {
        setPaused(false);
      }
      for (int i = 0; i < acceptors.size() && !paused; i++) {
        acceptFrom(acceptors.get(i), nowNanos);
      }
    } catch (IOException e) {
      // Most likely there is no descriptor left. The caller stays queued, and would end each sleep.
      acceptFailures++;
      acceptFailure = Reasons.of(e);
      resumeAtNanos = nowNanos + ACCEPT_PAUSE_NANOS;
      for (Caller caller : callers) {
        // A peer may just have got the last descriptor, and must be heard.
        long ageNanos = nowNanos + HELLO_NANOS - caller.deadlineNanos;
        if (caller.rank == STRANGER && ageNanos >= ACCEPT_PAUSE_NANOS) {
          caller.drop();
        }
      }
      try {
        setPaused(true);
      } catch (IOException _) {
        // It counts as paused all the same, so the watches are set again on resuming.
      }
    }
  }

  private void setPaused(boolean value) throws IOException {
    paused = value;
    for (Acceptor acceptor : acceptors) {
      acceptor.watch.want(!value, false);
    }
  }

  private void acceptFrom(Acceptor acceptor, long nowNanos) throws IOException {
    for (int i = 0; i < ACCEPTS_PER_TURN && acceptor.watch.readable; i++) {
      Connection connection = acceptor.accept();
      if (connection == null) {
        acceptor.watch.readable = false;
      } else {
        acceptFailures = 0;
        callers.add(new Caller(new Handshake(connection, credentials), nowNanos + HELLO_NANOS));
        connection.watch.readable = true; // A peer's hello is usually there already.
        connection.watch.want(true, false);
      }
    }
  }

  private void serve(Caller caller, long nowNanos) {
    if (caller.gone) {
      return;
    }
    try {
      HandshakeMessage message = caller.handshake.receive();
      if (message == null) {
        if (nowNanos - caller.deadlineNanos >= 0) {
          caller.drop();
        }
      } else if (caller.rank == STRANGER) {
        challenge(caller, message, nowNanos);
      } else {
        admit(caller, message);
      }
    } catch (ProtocolException _) {
      caller.refuse();
    } catch (IOException _) {
      caller.drop();
    }
  }

  private void challenge(Caller caller, HandshakeMessage hello, long nowNanos) throws IOException {
    int rank = hello.dialer();
    caller.handshake.check(hello, Kind.HELLO, rank, environment.rank());
    requireWanted(rank);
    for (Caller earlier : callers) {
      if (earlier.rank == rank) {
        earlier.drop();
      }
    }
    caller.rank = rank;
    caller.deadlineNanos = nowNanos + RESPONSE_NANOS;
    caller.handshake.send(Kind.CHALLENGE, rank, environment.rank());
  }

  private void admit(Caller caller, HandshakeMessage response) throws IOException {
    caller.handshake.check(response, Kind.RESPONSE, caller.rank, environment.rank());
    requireWanted(caller.rank);
    Connection connection = caller.handshake.connection;
    connection.watch.want(false, false); // Nobody reads it until a link takes it.
    caller.handshake.send(Kind.WELCOME, caller.rank, environment.rank());
    caller.gone = true;
    discard(caller.rank);
    admitted.put(caller.rank, connection);
  }

  private void requireWanted(int rank) throws ProtocolException {
    if (rank <= environment.rank() || rank >= environment.size() || settled.get(rank)) {
      throw new ProtocolException("no call is expected from rank " + rank);
    }
  }

  private void discard(int rank) {
    Connection connection = admitted.remove(rank);
    if (connection != null) {
      connection.close();
    }
  }

  @Override
  public void close() {
    acceptors.forEach(acceptor -> acceptor.watch.close());
    callers.forEach(Caller::drop);
    admitted.values().forEach(Connection::close);
  }

  private static final class Caller {
    final Handshake handshake;
    long deadlineNanos;
    int rank = STRANGER;

    /** Dropped or admitted, and so about to leave the list. */
    boolean gone;

    Caller(Handshake handshake, long deadlineNanos) {
      this.handshake = handshake;
      this.deadlineNanos = deadlineNanos;
    }

    /** Drops it. Only something that speaks the protocol is told not to dial again. */
    void refuse() {
      try {
        if (handshake.heardProtocol()) {
          handshake.send(HandshakeMessage.refusal());
        }
      } catch (IOException _) {
        // It has hung up already.
      }
      drop();
    }

    void drop() {
      if (!gone) {
        gone = true;
        handshake.connection.close();
      }
    }
  }

  private final class Expectation implements Opener {
    private final int rank;

    Expectation(int rank) {
      this.rank = rank;
    }

    @Override
    public @Nullable Connection advance(long nowNanos) throws IOException {
      Connection connection = admitted.remove(rank);
      if (connection != null) {
        settled.set(rank);
      } else if (paused && acceptFailures >= MAX_ACCEPT_FAILURES) {
        throw new IOException(
            "cannot accept a connection from " + environment.describe(rank) + ": " + acceptFailure);
      }
      return connection;
    }

    @Override
    public String status() {
      List<String> addresses =
          acceptors.stream().map(acceptor -> Contact.format(acceptor.address)).toList();
      return "waiting for its call on " + String.join(", ", addresses);
    }

    @Override
    public void cancel() {
      settled.set(rank);
      discard(rank);
    }
  }
}
