package dev.ucc.tl.tcp;

import dev.ucc.net.SocketErrors;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Opens a rank's listening sockets, where its {@link ListenPolicy} says. */
final class Binder {
  private Binder() {}

  /** Listens on the addresses that allow it, and tells the peers where. */
  static List<ListeningSocket> bindAndPublish(TlEnvironment environment, EventLoop loop)
      throws IOException {
    boolean local = environment.loopbackOnly();
    List<ListeningSocket> sockets =
        TcpTransport.policy(environment.settings())
            .bind(local, environment.rank(), address -> listen(loop, address));
    List<InetSocketAddress> bound = sockets.stream().map(socket -> socket.address).toList();
    try {
      environment.publish(
          ListenerAddresses.KEY,
          new ListenerAddresses(local ? "" : ListenPolicy.networkId(), bound).encode());
    } catch (RuntimeException e) {
      sockets.forEach(ListeningSocket::close);
      throw e;
    }
    return sockets;
  }

  private static ListeningSocket listen(EventLoop loop, InetSocketAddress address)
      throws IOException {
    try {
      return watched(loop.listen(address));
    } catch (IOException e) {
      throw new IOException(SocketErrors.describe(e), e);
    }
  }

  private static ListeningSocket watched(ListeningSocket socket) throws IOException {
    try {
      socket.setAccepting(true);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }
}
