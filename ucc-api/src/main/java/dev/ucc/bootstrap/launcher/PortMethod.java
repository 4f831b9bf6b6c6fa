package dev.ucc.bootstrap.launcher;

import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.StringJoiner;

/**
 * All ranks know the secret and a few addresses. Rank 0 listens at the first that is free, and the
 * others try them all.
 *
 * @param usersChoice whether the user named the addresses, so that they hold whatever the policy
 */
record PortMethod(
    List<InetSocketAddress> places, String secret, ListenPolicy policy, boolean usersChoice)
    implements RendezvousMethod {
  private static final int PORTS_TRIED = 8;

  /** Ports below those that Linux gives to outgoing connections. */
  private static final int FIRST_PORT = 20000;

  private static final int PORT_COUNT = 9000;

  /** Returns a method on a host, at ports that follow from the job and the policy's range. */
  static PortMethod on(String host, String jobId, String secret, ListenPolicy policy)
      throws IOException {
    int start = Math.floorMod(jobId.hashCode() * 0x9e3779b1, 1 << 16);
    SequencedSet<InetSocketAddress> places = new LinkedHashSet<>();
    for (int offset = start; offset < start + PORTS_TRIED; offset++) {
      int allowed = policy.bind(true, offset, InetSocketAddress::getPort).getFirst();
      int port = allowed != 0 ? allowed : FIRST_PORT + offset % PORT_COUNT;
      places.add(InetSocketAddress.createUnresolved(host, port));
    }
    return new PortMethod(List.copyOf(places), secret, policy, false);
  }

  /** Returns whether an address is one of this machine's. */
  static boolean isHere(InetAddress address) throws SocketException {
    return address.isLoopbackAddress()
        || address.isAnyLocalAddress()
        || NetworkInterface.getByInetAddress(address) != null;
  }

  @Override
  public List<ServerSocketChannel> listen() throws IOException {
    StringJoiner failures = new StringJoiner(", ");
    for (InetSocketAddress place : look().addresses()) {
      List<ServerSocketChannel> sockets = new ArrayList<>();
      for (InetAddress host : hostsFor(place)) {
        InetSocketAddress address = new InetSocketAddress(host, place.getPort());
        try {
          sockets.add(ListenPolicy.listenOn(address));
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
          failures.add(SocketAddresses.format(address) + " (" + e.getMessage() + ")");
          if (sockets.isEmpty()) {
            break; // The first is the one that the others will dial.
          }
        }
      }
      if (!sockets.isEmpty()) {
        return sockets;
      }
    }
    throw new IOException("cannot listen on " + failures);
  }

  /**
   * A host's own name may mean 127.0.1.1 to itself, or nothing yet, and more to other hosts. A
   * launcher may also give each rank another name for it.
   */
  private SequencedSet<InetAddress> hostsFor(InetSocketAddress place) throws IOException {
    SequencedSet<InetAddress> hosts = new LinkedHashSet<>();
    InetAddress named = place.getAddress();
    if (named != null && named.isLoopbackAddress()) {
      hosts.add(named);
      if (usersChoice && place.getHostString().matches("localhost|[0-9.]+|.*:.*")) {
        return hosts;
      }
    } else if (named != null && named.isAnyLocalAddress()) {
      hosts.add(InetAddress.getLoopbackAddress());
    } else if (named != null && isHere(named)) {
      if (!usersChoice && !policy.addresses().contains(named)) {
        throw new IOException(
            "UCC_TL_TCP_IFACE leaves out %s; set UCC_RENDEZVOUS to an address that it allows"
                .formatted(named.getHostAddress()));
      }
      hosts.add(named);
      if (usersChoice) {
        return hosts;
      }
    }
    hosts.addAll(policy.addresses());
    if (!usersChoice) {
      hosts.add(InetAddress.getLoopbackAddress());
    }
    return hosts;
  }

  /** Looks the names up anew, since a pod's name comes late and may move. */
  @Override
  public StoreAddress look() {
    List<InetSocketAddress> addresses = new ArrayList<>();
    for (InetSocketAddress place : places) {
      addresses.add(new InetSocketAddress(place.getHostString(), place.getPort()));
    }
    return new StoreAddress(secret, addresses);
  }

  @Override
  public String toString() {
    String first = places.getFirst().getHostString() + ":" + places.getFirst().getPort();
    return "at " + first + (places.size() > 1 ? " or the next that is free" : "");
  }
}
