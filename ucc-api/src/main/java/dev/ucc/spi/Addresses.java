package dev.ucc.spi;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** Chooses which addresses to listen on and which to dial, in a job that spans hosts. */
final class Addresses {
  /** Interfaces that usually lead only to this host, its containers or its virtual machines. */
  private static final Pattern INTERNAL =
      Pattern.compile(
          "lo\\d*|(docker|br-|virbr|cni|cbr|podman|lxcbr|lxdbr|veth|cali|cilium|flannel|kube-"
              + "|nodelocaldns|tunl|weave|vboxnet|vmnet).*");

  private Addresses() {}

  /**
   * Returns where to listen, best first: in the filter's order, real interfaces before internal
   * ones, IPv4 before IPv6. Link-local addresses are never chosen, and loopback only if the filter
   * names it or leaves nothing else.
   *
   * @throws IOException if the filter leaves nothing
   */
  static List<InetAddress> choose(
      List<HostNetwork.Address> all, String setting, InterfaceFilter filter) throws IOException {
    List<InetAddress> allowed =
        all.stream()
            .filter(each -> !each.address().isLinkLocalAddress() && filter.allows(each))
            .sorted(
                Comparator.comparingInt(filter::position)
                    .thenComparing(each -> INTERNAL.matcher(each.interfaceName()).matches())
                    .thenComparing(each -> each.address() instanceof Inet6Address))
            .map(HostNetwork.Address::address)
            .distinct()
            .toList();
    if (allowed.isEmpty()) {
      throw new IOException(
          "%s=%s leaves no address to listen on; this host has %s".formatted(setting, filter, all));
    }
    List<InetAddress> outward = allowed.stream().filter(each -> !each.isLoopbackAddress()).toList();
    return filter.selects() || outward.isEmpty() ? allowed : outward;
  }

  /** Returns another host's addresses less those that this one has too. */
  static List<InetSocketAddress> leadingAway(
      List<InetSocketAddress> addresses, List<HostNetwork.Address> own) {
    List<InetAddress> here = own.stream().map(HostNetwork.Address::address).toList();
    return addresses.stream()
        .filter(each -> !each.getAddress().isLoopbackAddress() && !here.contains(each.getAddress()))
        .toList();
  }
}
