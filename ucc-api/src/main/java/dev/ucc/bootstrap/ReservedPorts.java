package dev.ucc.bootstrap;

import dev.ucc.net.Quietly;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.NetworkChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;

/**
 * The ports that are held for a store, either on loopback or for other hosts, until it is known
 * which of the two the job needs.
 */
final class ReservedPorts implements AutoCloseable {
  private final List<NetworkChannel> held = new ArrayList<>();
  private String failure = "";

  /** Takes the ports. Lack of them is only noted, since the job may not need them. */
  void take(ListenPolicy policy, boolean loopback) {
    try {
      held.addAll(policy.bind(loopback, 0, ReservedPorts::hold));
    } catch (IOException e) {
      failure = String.valueOf(e.getMessage());
    }
  }

  /**
   * The system gives a port that it has picked to nobody else, so that one need not listen yet. A
   * port from a range is safe from the host's other stores and ranks only once it does.
   */
  private static NetworkChannel hold(InetSocketAddress address) throws IOException {
    if (address.getPort() != 0 || address.getAddress().isLoopbackAddress()) {
      return ListenPolicy.listenOn(address);
    }
    SocketChannel reservation = SocketChannel.open();
    try {
      return reservation.setOption(StandardSocketOptions.SO_REUSEADDR, true).bind(address);
    } catch (IOException | RuntimeException e) {
      Quietly.close(reservation);
      throw e;
    }
  }

  /** Returns why there are no addresses. */
  String failure() {
    return failure;
  }

  List<InetSocketAddress> addresses() throws IOException {
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (NetworkChannel channel : held) {
      addresses.add((InetSocketAddress) channel.getLocalAddress());
    }
    return addresses;
  }

  /** Listens on all of the ports, and leaves the sockets to the caller. */
  List<ServerSocketChannel> handOver() throws IOException {
    List<ServerSocketChannel> listeners = new ArrayList<>();
    for (int i = 0; i < held.size(); i++) {
      if (held.get(i) instanceof SocketChannel reservation) {
        held.set(i, ListenPolicy.listenOn((InetSocketAddress) reservation.getLocalAddress()));
        Quietly.close(reservation);
      }
      listeners.add((ServerSocketChannel) held.get(i));
    }
    held.clear();
    return listeners;
  }

  @Override
  public void close() {
    held.forEach(Quietly::close);
  }
}
