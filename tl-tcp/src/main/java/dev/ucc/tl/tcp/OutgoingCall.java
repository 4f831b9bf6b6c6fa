package dev.ucc.tl.tcp;

import dev.ucc.net.Credentials;
import dev.ucc.net.Dialer;
import dev.ucc.net.Rejection;
import dev.ucc.net.SocketErrors;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Looks a lower rank's addresses up, and dials them. */
final class OutgoingCall implements Opener {
  private final TlEnvironment environment;
  private final EventLoop loop;
  private final Credentials credentials;
  private final int peer;
  private final CompletableFuture<byte[]> contact;
  private @Nullable Dialer<Connection> dialer;

  OutgoingCall(TlEnvironment environment, EventLoop loop, Credentials credentials, int peer) {
    this.environment = environment;
    this.loop = loop;
    this.credentials = credentials;
    this.peer = peer;
    this.contact = environment.lookup(peer, ListenerAddresses.KEY);
  }

  @Override
  public @Nullable Connection advance(long nowNanos) throws IOException {
    if (dialer == null && contact.isDone()) {
      dialer = dial(nowNanos);
    }
    try {
      return dialer == null ? null : dialer.advance(nowNanos);
    } catch (Rejection e) {
      throw new IOException(
          "cannot connect to %s: %s; check that it is running, and any firewall (%s, %s)"
              .formatted(
                  environment.describe(peer),
                  e.getMessage(),
                  TcpTransport.IFACE,
                  TcpTransport.PORT_RANGE),
          e);
    }
  }

  private Dialer<Connection> dial(long nowNanos) throws IOException {
    ListenerAddresses published;
    try {
      published = ListenerAddresses.decode(contact.join());
    } catch (CompletionException | CancellationException | IllegalArgumentException e) {
      throw new IOException(
          "cannot learn the address of "
              + environment.describe(peer)
              + ": "
              + SocketErrors.describe(e),
          e);
    }
    List<InetSocketAddress> all = published.addresses();
    List<InetSocketAddress> dialable =
        environment.loopbackOnly() ? all : ListenPolicy.dialable(all, published.networkId());
    var made =
        new Dialer<>(
            all,
            loop::dial,
            credentials,
            environment.encryption(),
            environment.rank(),
            peer,
            nowNanos);
    for (InetSocketAddress address : all) {
      if (!dialable.contains(address)) {
        made.ruleOut(address, "not tried, as on this host that address is its own");
      }
    }
    return made;
  }

  @Override
  public String status() {
    return dialer == null ? "it has not published its address" : dialer.status();
  }

  @Override
  public void cancel() {
    if (dialer != null) {
      dialer.cancel();
    }
  }
}
