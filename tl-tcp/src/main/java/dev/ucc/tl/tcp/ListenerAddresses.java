package dev.ucc.tl.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * What a listener publishes. It is text: the network's id, then a line for each address and port.
 *
 * @param networkId from {@link dev.ucc.spi.ListenPolicy#networkId}
 * @param addresses at least one, best first
 */
record ListenerAddresses(String networkId, List<InetSocketAddress> addresses) {
  static final String KEY = "listener";

  byte[] encode() {
    var text = new StringBuilder(networkId);
    for (InetSocketAddress address : addresses) {
      text.append('\n').append(address.getAddress().getHostAddress());
      text.append(' ').append(address.getPort());
    }
    return text.toString().getBytes(UTF_8);
  }

  /** Reads a contact without asking a name server, or throws IllegalArgumentException. */
  static ListenerAddresses decode(byte[] bytes) {
    String[] lines = new String(bytes, UTF_8).split("\n", -1);
    var addresses = new ArrayList<InetSocketAddress>();
    for (int i = 1; i < lines.length; i++) {
      String[] words = lines[i].split(" ", -1);
      if (words.length != 2) {
        throw new IllegalArgumentException("'" + lines[i] + "' is not an address and a port");
      }
      addresses.add(
          new InetSocketAddress(InetAddress.ofLiteral(words[0]), Integer.parseInt(words[1])));
    }
    if (addresses.isEmpty()) {
      throw new IllegalArgumentException("it published no address");
    }
    return new ListenerAddresses(lines[0], List.copyOf(addresses));
  }
}
