package dev.ucc.spi;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * The interfaces and ports on which a process may listen. A transport that has settings for them
 * gives its policy to the core, through {@link Transport#listenPolicy}, and all of the library's
 * listeners keep to it. It is immutable, so any thread may use it.
 */
public final class ListenPolicy {
  /** The host's real interfaces first, and ports that the system picks. */
  public static final ListenPolicy ANY =
      new ListenPolicy("interfaces", InterfaceFilter.parse("auto"), "ports", PortRange.ANY);

  /** Bounds both a listener's descriptors and the time that a peer may spend on trying them. */
  private static final int MAX_ADDRESSES = 8;

  private static final int BACKLOG = 4096;

  /**
   * Opens one socket.
   *
   * @param <T> the kind of socket
   */
  @FunctionalInterface
  public interface Binding<T> {
    /** Returns a socket on the address, or throws and leaves nothing open. */
    T bind(InetSocketAddress address) throws IOException;
  }

  private final String interfacesName;
  private final InterfaceFilter interfaces;
  private final String portsName;
  private final PortRange ports;

  private ListenPolicy(
      String interfacesName, InterfaceFilter interfaces, String portsName, PortRange ports) {
    this.interfacesName = interfacesName;
    this.interfaces = interfaces;
    this.portsName = portsName;
    this.ports = ports;
  }

  /** Declares a setting whose value is {@code auto}, or a list of names and subnets. */
  public static Setting<String> interfacesSetting(String name, String help) {
    return Setting.of(name, "auto", help, text -> InterfaceFilter.parse(text).toString());
  }

  /** Declares a setting whose value is {@code any}, a port, or a range of ports. */
  public static Setting<String> portsSetting(String name, String help) {
    return Setting.of(name, "any", help, text -> PortRange.parse(text).toString());
  }

  /** Returns the policy that an {@link #interfacesSetting} and a {@link #portsSetting} give. */
  public static ListenPolicy of(
      Settings settings, Setting<String> interfaces, Setting<String> ports) {
    return new ListenPolicy(
        interfaces.name(),
        InterfaceFilter.parse(settings.get(interfaces)),
        ports.name(),
        PortRange.parse(settings.get(ports)));
  }

  /**
   * Returns the addresses at which other hosts may reach this one, best first.
   *
   * @throws IOException if the policy leaves none
   */
  public List<InetAddress> addresses() throws IOException {
    return candidates().stream().limit(MAX_ADDRESSES).toList();
  }

  /**
   * Returns the names of the allowed interfaces, best first, or none if the user has made no
   * choice.
   *
   * @throws IOException if the policy leaves none
   */
  public List<String> chosenInterfaces() throws IOException {
    if (interfaces.rules().isEmpty()) {
      return List.of();
    }
    List<HostNetwork.Address> all = HostNetwork.addresses();
    return candidates().stream()
        .flatMap(address -> all.stream().filter(each -> each.address().equals(address)))
        .map(HostNetwork.Address::interfaceName)
        .distinct()
        .toList();
  }

  private List<InetAddress> candidates() throws IOException {
    return Addresses.choose(HostNetwork.addresses(), interfacesName, interfaces);
  }

  /** As {@link #bind}, for the JDK's listening sockets. They are in blocking mode. */
  public List<ServerSocketChannel> listen(boolean loopbackOnly) throws IOException {
    return bind(loopbackOnly, 0, ListenPolicy::listenOn);
  }

  /** Listens on exactly this address. */
  public static ServerSocketChannel listenOn(InetSocketAddress address) throws IOException {
    boolean ipv4 =
        address.getAddress() instanceof Inet4Address && !address.getAddress().isAnyLocalAddress();
    ServerSocketChannel listener =
        ipv4 ? ServerSocketChannel.open(StandardProtocolFamily.INET) : ServerSocketChannel.open();
    try {
      return listener.bind(address, BACKLOG);
    } catch (IOException | RuntimeException e) {
      listener.close();
      throw e;
    }
  }

  /**
   * Opens a socket on each chosen address that has a free port, best first, and none on a wildcard.
   *
   * @param loopbackOnly whether all callers are on this host, so that one loopback address will do
   * @param firstTry how far into the range to start, so that a host's ranks seldom collide
   * @throws IOException if no socket could be opened, with the reason for each address
   */
  public <T> List<T> bind(boolean loopbackOnly, int firstTry, Binding<T> binding)
      throws IOException {
    List<InetAddress> candidates =
        loopbackOnly
            ? List.of(InetAddress.ofLiteral("127.0.0.1"), InetAddress.ofLiteral("::1"))
            : candidates();
    List<T> sockets = new ArrayList<>();
    StringJoiner failures = new StringJoiner(", ");
    for (InetAddress address : candidates) {
      if (sockets.size() < (loopbackOnly ? 1 : MAX_ADDRESSES)) {
        try {
          sockets.add(bindToFreePort(address, firstTry, binding));
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
          // The JDK throws the unchecked ones for an address family that is switched off.
          String reason = String.valueOf(e.getMessage()).toLowerCase(Locale.ROOT);
          failures.add(address.getHostAddress() + " (" + reason + ")");
        }
      }
    }
    if (sockets.isEmpty()) {
      throw new IOException("cannot listen with %s=%s: %s".formatted(portsName, ports, failures));
    }
    return sockets;
  }

  private <T> T bindToFreePort(InetAddress address, int firstTry, Binding<T> binding)
      throws IOException {
    for (int tried = 1; ; tried++) {
      int port = ports.first() + Math.floorMod(firstTry + tried - 1, ports.count());
      try {
        return binding.bind(new InetSocketAddress(address, port));
      } catch (IOException e) {
        if (tried == ports.count()) {
          throw e;
        }
      }
    }
  }

  /**
   * Returns a name for this process's network. Processes with the same name mean the same thing by
   * an address, and reach each other over loopback.
   */
  public static String networkId() {
    return HostNetwork.networkId();
  }

  /**
   * Returns a peer's addresses less those that would lead back here, as 172.17.0.1 does on every
   * host with Docker. A peer that is here keeps them all.
   *
   * @param networkId the peer's {@link #networkId}
   */
  public static List<InetSocketAddress> dialable(
      List<InetSocketAddress> addresses, String networkId) throws IOException {
    return networkId.equals(networkId())
        ? addresses
        : Addresses.leadingAway(addresses, HostNetwork.addresses());
  }
}
