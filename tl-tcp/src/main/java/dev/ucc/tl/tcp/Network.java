package dev.ucc.tl.tcp;

import dev.ucc.jit.NotInlined;
import dev.ucc.net.Credentials;
import dev.ucc.net.Service;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One rank's sockets: the event loop, the listener if it needs one, and the links. */
final class Network implements AutoCloseable {
  /**
   * With so few links, trying to read each is no dearer than asking the loop which to read, and
   * gets a message one system call sooner.
   */
  private static final int MAX_UNPOLLED_LINKS = 2;

  /** How often the loop is polled when only the listener depends on it. */
  private static final long LISTENER_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

  /** The longest sleep while a handshake's timer runs. */
  private static final long TIMER_TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final TlEnvironment environment;
  private final EventLoop loop;
  private final LongSupplier clockNanos;
  private final Credentials credentials;
  private final List<TcpLink> opening = new ArrayList<>();
  private final List<TcpLink> open = new ArrayList<>();
  private @Nullable IncomingCalls incoming;
  private long polledAtNanos;
  private boolean closed;

  Network(TlEnvironment environment, EventLoop loop, LongSupplier clockNanos) {
    this.environment = environment;
    this.loop = loop;
    this.clockNanos = clockNanos;
    this.credentials = new Credentials(Service.LINK, environment.jobId(), environment::sign);
    this.polledAtNanos = clockNanos.getAsLong();
  }

  TcpLink connect(int peer) throws IOException {
    Opener opener;
    if (peer < environment.rank()) {
      opener = new OutgoingCall(environment, loop, credentials, peer);
    } else {
      if (incoming == null) {
        incoming =
            new IncomingCalls(environment, credentials, Binder.bindAndPublish(environment, loop));
      }
      opener = incoming.expect(peer);
    }
    var link = new TcpLink(this, environment.describe(peer), opener);
    opening.add(link);
    return link;
  }

  /** Returns whether {@link #progress} keeps the links' watches up to date. */
  boolean pollsLinks() {
    return open.size() > MAX_UNPOLLED_LINKS;
  }

  @NotInlined
  int progress() {
    long nowNanos = clockNanos.getAsLong();
    if (opening.isEmpty() && !pollsLinks() && nowNanos - polledAtNanos < LISTENER_POLL_NANOS) {
      return 0;
    }
    polledAtNanos = nowNanos;
    loop.poll();
    int work = incoming == null ? 0 : incoming.acceptor.advance(nowNanos);
    for (int i = opening.size() - 1; i >= 0; i--) {
      TcpLink link = opening.get(i);
      if (link.advance(nowNanos)) {
        opening.remove(i);
        if (link.isOpen()) {
          open.add(link);
        }
        work++;
      }
    }
    return work;
  }

  void sleep(long maxNanos) {
    boolean timed = !opening.isEmpty() || (incoming != null && incoming.acceptor.hasTimers());
    long nanos = timed ? Math.min(maxNanos, TIMER_TICK_NANOS) : maxNanos;
    // Indexed loops, here and above: an iterator would be an allocation.
    for (int i = 0; i < open.size(); i++) {
      if (!open.get(i).beforeSleep()) {
        nanos = 0;
      }
    }
    loop.sleep(nanos);
    for (int i = 0; i < open.size(); i++) {
      open.get(i).afterSleep();
    }
    if (incoming != null) {
      // Left for a later poll, a stranger would end every sleep until then.
      incoming.acceptor.advance(clockNanos.getAsLong());
    }
  }

  /** Any thread may call this. */
  void wakeup() {
    loop.wakeup();
  }

  /** Forgets a link that has closed its socket. */
  void remove(TcpLink link) {
    opening.remove(link);
    open.remove(link);
    if (!closed) {
      loop.poll(); // Only now does NIO release the socket, and the peer see the end.
    }
  }

  @Override
  public void close() {
    closed = true;
    List.copyOf(opening).forEach(TcpLink::close);
    List.copyOf(open).forEach(TcpLink::close);
    if (incoming != null) {
      incoming.close();
    }
    loop.close();
  }
}
