package dev.ucc.tools.launch;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An address as users write it: {@code host:port}, with an IPv6 host in brackets. */
public final class HostAndPort {
  private HostAndPort() {}

  /** Reads and resolves an address, or throws an {@link IllegalArgumentException} that says why. */
  public static InetSocketAddress parse(String text) {
    Matcher parts = Pattern.compile("(\\[.+]|[^:]+):([0-9]{1,5})").matcher(text.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 65535) {
      throw new IllegalArgumentException(
          "'" + text + "' is not HOST:PORT, such as node1:29510 or [::1]:29510");
    }
    InetSocketAddress address =
        new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2)));
    if (address.isUnresolved()) {
      throw new IllegalArgumentException("the host in '" + text + "' is unknown");
    }
    return address;
  }
}
