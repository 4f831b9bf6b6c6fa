package dev.ucc.net;

import dev.ucc.net.Endpoint.Interest;
import dev.ucc.net.HandshakeMessage.Kind;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Admits the callers that hold the job's secret, and drops all others in silence. It never blocks,
 * and one thread at a time may call it.
 *
 * <p>A caller is a stranger until it sends a signed hello that names its rank, and a rank has one
 * handshake at a time. The newest stranger displaces the oldest, so a crowd of them can neither use
 * up descriptors nor keep a member out. Dropping a slow member does no harm, because it dials
 * again.
 */
public final class Acceptor<E extends Endpoint> implements AutoCloseable {
  public static final int MAX_STRANGERS = 256;
  public static final long HELLO_NANOS = TimeUnit.SECONDS.toNanos(10);
  public static final long RESPONSE_NANOS = TimeUnit.MINUTES.toNanos(2);

  /** Well under {@link #MAX_STRANGERS}, so that a caller is heard before it can be displaced. */
  private static final int ACCEPTS_PER_TURN = 4;

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  /** A program may soon free some descriptors, so fewer failures in a row are only waited out. */
  private static final int LASTING_FAILURES = 10;

  /** A listening socket. */
  public interface Port<E> {
    /** Returns the next connection, or null if none is waiting. */
    @Nullable E accept() throws IOException;

    /** Says whether a waiting caller should wake the event loop. */
    void setAccepting(boolean accepting) throws IOException;

    void close();
  }

  /** Who gets the connections. */
  public interface Owner<E> {
    boolean expects(int caller);

    /** Takes a connection, which wakes the event loop for nothing yet. */
    void admit(int caller, E endpoint);
  }

  private final Credentials credentials;
  private final int listener;
  private final List<? extends Port<E>> ports;
  private final Owner<E> owner;

  /** The unfinished handshakes, oldest first. */
  private final List<Caller> callers = new ArrayList<>();

  private int failures;
  private String failure = "";
  private boolean paused;
  private long resumeAtNanos;

  /** Takes the number by which callers name this listener, and ports that it owns from here on. */
  public Acceptor(
      Credentials credentials, int listener, List<? extends Port<E>> ports, Owner<E> owner) {
    this.credentials = credentials;
    this.listener = listener;
    this.ports = ports;
    this.owner = owner;
  }

  /** Returns whether {@link #advance} must be called again soon, even if no socket is ready. */
  public boolean hasTimers() {
    return paused || !callers.isEmpty();
  }

  /** Returns why no caller has been accepted for seconds, or null. */
  public @Nullable String lastingFailure() {
    return paused && failures >= LASTING_FAILURES ? failure : null;
  }

  /** Accepts, takes each handshake's next step, and returns how many callers it has admitted. */
  public int advance(long nowNanos) {
    accept(nowNanos);
    int admitted = 0;
    for (int i = 0; i < callers.size(); i++) {
      admitted += serve(callers.get(i), nowNanos) ? 1 : 0;
    }
    int strangers = 0;
    for (int i = callers.size() - 1; i >= 0; i--) {
      Caller caller = callers.get(i);
      if (!caller.gone && caller.isStranger() && ++strangers > MAX_STRANGERS) {
        caller.drop();
      }
      if (caller.gone) {
        callers.remove(i);
      }
    }
    return admitted;
  }

  private void accept(long nowNanos) {
    try {
      if (paused && nowNanos - resumeAtNanos >= 0) {
        setPaused(false);
      }
      for (int i = 0; i < ports.size() && !paused; i++) {
        acceptFrom(ports.get(i), nowNanos);
      }
    } catch (IOException e) {
      pause(e, nowNanos);
    }
  }

  /** Most likely there is no descriptor left. The caller stays queued, and would end each sleep. */
  private void pause(IOException cause, long nowNanos) {
    failures++;
    failure = SocketErrors.describe(cause);
    resumeAtNanos = nowNanos + PAUSE_NANOS;
    for (Caller caller : callers) {
      // A member may just have got the last descriptor, and must be heard.
      if (!caller.greeted && nowNanos - caller.sinceNanos >= PAUSE_NANOS) {
        caller.drop();
      }
    }
    try {
      setPaused(true);
    } catch (IOException _) {
      // It counts as paused all the same, so the ports are set again on resuming.
    }
  }

  private void setPaused(boolean value) throws IOException {
    paused = value;
    for (Port<E> port : ports) {
      port.setAccepting(!value);
    }
  }

  private void acceptFrom(Port<E> port, long nowNanos) throws IOException {
    E endpoint;
    for (int i = 0; i < ACCEPTS_PER_TURN && (endpoint = port.accept()) != null; i++) {
      failures = 0;
      callers.add(new Caller(new Handshake<>(endpoint, credentials), nowNanos));
      endpoint.await(Interest.READ);
    }
  }

  /** Returns whether the caller has now been admitted. */
  private boolean serve(Caller caller, long nowNanos) {
    try {
      HandshakeMessage message =
          caller.gone || !caller.handshake.secure() ? null : caller.handshake.receive();
      if (message == null) {
        if (nowNanos - caller.sinceNanos >= (caller.greeted ? RESPONSE_NANOS : HELLO_NANOS)) {
          caller.drop();
        }
      } else if (caller.greeted) {
        admit(caller, message);
        return true;
      } else {
        challenge(caller, message, nowNanos);
      }
    } catch (ProtocolException _) {
      caller.refuse();
    } catch (IOException _) {
      caller.drop();
    }
    return false;
  }

  private void challenge(Caller caller, HandshakeMessage hello, long nowNanos) throws IOException {
    int rank = hello.caller();
    boolean secure = hello.kind() == Kind.SECURE_HELLO;
    caller.handshake.check(hello, secure ? Kind.SECURE_HELLO : Kind.HELLO, rank, listener);
    checkExpected(rank);
    for (Caller earlier : callers) {
      if (!earlier.isStranger() && earlier.rank == rank) {
        earlier.drop();
      }
    }
    caller.rank = rank;
    caller.greeted = true;
    caller.sinceNanos = nowNanos;
    caller.handshake.send(Kind.CHALLENGE, rank, listener);
    if (secure) {
      caller.handshake.prepareTls(false);
    }
  }

  private void admit(Caller caller, HandshakeMessage response) throws IOException {
    caller.handshake.check(response, Kind.RESPONSE, caller.rank, listener);
    checkExpected(caller.rank);
    caller.handshake.endpoint.await(Interest.NOTHING);
    caller.handshake.send(Kind.WELCOME, caller.rank, listener);
    caller.gone = true;
    owner.admit(caller.rank, caller.handshake.finish());
  }

  private void checkExpected(int rank) throws ProtocolException {
    if (!owner.expects(rank)) {
      throw new ProtocolException("no call is expected from rank " + rank);
    }
  }

  /** Closes the ports and the unfinished handshakes. */
  @Override
  public void close() {
    ports.forEach(Port::close);
    callers.forEach(Caller::drop);
  }

  private final class Caller {
    final Handshake<E> handshake;
    long sinceNanos;
    int rank = Dialer.ANONYMOUS;
    boolean greeted;

    /** Dropped or admitted, and so about to leave the list. */
    boolean gone;

    Caller(Handshake<E> handshake, long nowNanos) {
      this.handshake = handshake;
      sinceNanos = nowNanos;
    }

    boolean isStranger() {
      return rank == Dialer.ANONYMOUS;
    }

    void refuse() {
      try {
        handshake.refuse();
      } catch (IOException _) {
        // It has hung up already.
      }
      drop();
    }

    void drop() {
      if (!gone) {
        gone = true;
        handshake.endpoint.close();
      }
    }
  }
}
