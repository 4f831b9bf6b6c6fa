package dev.ucc.net;

import java.net.Inet6Address;
import java.net.InetSocketAddress;

/** Socket addresses as settings and messages give them. */
public final class SocketAddresses {
  private SocketAddresses() {}

  /** Returns {@code host:port}, with a number for the host if it is known. */
  public static String format(InetSocketAddress address) {
    String host = address.getHostString();
    if (address.getAddress() != null) {
      host = address.getAddress().getHostAddress();
    }
    return (address.getAddress() instanceof Inet6Address ? "[" + host + "]" : host)
        + ":"
        + address.getPort();
  }
}
