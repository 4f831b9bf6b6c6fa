package dev.ucc.tl.tcp;

import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Opens a rank's listening sockets, where its {@link ListenPolicy} says. */
final class Binder {
  private Binder() {}

  /** Listens on the addresses that allow it, and tells the peers where. */
  static List<Acceptor> bindAndPublish(TlEnvironment environment, EventLoop loop)
      throws IOException {
    boolean local = environment.loopbackOnly();
    List<Acceptor> acceptors =
        TcpTransport.policy(environment.settings())
            .bind(local, environment.rank(), address -> listen(loop, address));
    List<InetSocketAddress> bound = acceptors.stream().map(acceptor -> acceptor.address).toList();
    try {
      environment.publish(
          Contact.KEY, new Contact(local ? "" : ListenPolicy.networkId(), bound).encode());
    } catch (RuntimeException e) {
      acceptors.forEach(acceptor -> acceptor.watch.close());
      throw e;
    }
    return acceptors;
  }

  private static Acceptor listen(EventLoop loop, InetSocketAddress address) throws IOException {
    try {
      return watched(loop.listen(address));
    } catch (IOException e) {
      throw new IOException(Reasons.of(e), e);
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
