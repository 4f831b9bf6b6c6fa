package dev.ucc.bootstrap.launcher;

import dev.ucc.ConfigException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.StringJoiner;

/** Where rank 0's store listens, and the secret that admits a rank to it. */
record StoreAddress(String secret, List<InetSocketAddress> addresses) {
  /** Returns it as one word, for a secret of letters and digits. Call this on rank 0. */
  String encode() {
    StringJoiner where = new StringJoiner(",");
    for (InetSocketAddress address : addresses) {
      where.add(SocketAddresses.format(address));
    }
    return String.join(";", secret, ListenPolicy.networkId(), where.toString());
  }

  /** Reads one, and keeps the addresses that lead from here to rank 0. */
  static StoreAddress decode(String text) throws IOException {
    String[] parts = text.split(";", -1);
    if (parts.length != 3 || parts[0].isEmpty()) {
      throw new IOException("its invitation is damaged");
    }
    List<InetSocketAddress> offered;
    try {
      offered = Rendezvous.addresses("the address", parts[2]);
    } catch (ConfigException e) {
      throw new IOException("its invitation is damaged", e);
    }
    if (offered.stream().anyMatch(InetSocketAddress::isUnresolved)) {
      throw new IOException("its invitation is damaged");
    }
    List<InetSocketAddress> dialable = ListenPolicy.dialable(offered, parts[1]);
    if (dialable.isEmpty()) {
      throw new IOException("it is on another host, and " + parts[2] + " would lead to this one");
    }
    return new StoreAddress(parts[0], dialable);
  }

  @Override
  public String toString() {
    return addresses.toString();
  }
}
