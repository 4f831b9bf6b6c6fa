package dev.ucc.tl.tcp;

import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Opens a rank's listening sockets, one for each chosen address and none on a wildcard. */
final class Binder {
  /** Bounds both the descriptors here and the time that a peer may spend on trying them. */
  static final int MAX_ADDRESSES = 8;

  private Binder() {}

  /** Listens on the addresses that allow it, and tells the peers where. */
  static List<Acceptor> bindAndPublish(TlEnvironment environment, EventLoop loop)
      throws IOException {
    boolean local = environment.loopbackOnly();
    PortRange ports = environment.settings().get(TcpTransport.PORT_RANGE);
    List<InetAddress> candidates =
        local
            ? List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"))
            : Addresses.choose(Host.addresses(), environment.settings().get(TcpTransport.IFACE));
    var acceptors = new ArrayList<Acceptor>();
    var failures = new StringJoiner(", ");
    for (InetAddress address : candidates) {
      if (acceptors.size() < (local ? 1 : MAX_ADDRESSES)) {
        try {
          acceptors.add(bind(loop, address, ports, environment.rank()));
        } catch (IOException e) {
          failures.add(address.getHostAddress() + " (" + Reasons.of(e) + ")");
        }
      }
    }
    if (acceptors.isEmpty()) {
      throw new IOException(
          "cannot listen with %s=%s: %s".formatted(TcpTransport.PORT_RANGE, ports, failures));
    }
    List<InetSocketAddress> bound = acceptors.stream().map(acceptor -> acceptor.address).toList();
    try {
      environment.publish(Contact.KEY, new Contact(local ? "" : Host.networkId(), bound).encode());
    } catch (RuntimeException e) {
      acceptors.forEach(acceptor -> acceptor.watch.close());
      throw e;
    }
    return acceptors;
  }

  private static Acceptor bind(EventLoop loop, InetAddress address, PortRange ports, int rank)
      throws IOException {
    for (int tried = 1; ; tried++) {
      // Ranks start at different ports, so that those of one host seldom collide.
      int port = ports.first() + (rank + tried - 1) % ports.count();
      try {
        return watched(loop.listen(new InetSocketAddress(address, port)));
      } catch (IOException e) {
        if (tried == ports.count()) {
          throw e;
        }
      }
    }
  }

  private static Acceptor watched(Acceptor acceptor) throws IOException {
    try {
      acceptor.watch.want(true, false);
      return acceptor;
    } catch (IOException e) {
      acceptor.watch.close();
      throw e;
    }
  }
}
