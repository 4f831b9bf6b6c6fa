package dev.ucc.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Asks the system about this host's network. Any thread may call it. */
final class HostNetwork {
  /** An address, and the name of the interface that has it. */
  record Address(String interfaceName, InetAddress address) {
    @Override
    public String toString() {
      return interfaceName + " " + address.getHostAddress();
    }
  }

  private HostNetwork() {}

  /** Returns the addresses of the interfaces that are up, in the system's order. */
  static List<Address> addresses() throws IOException {
    var result = new ArrayList<Address>();
    for (NetworkInterface device :
        NetworkInterface.networkInterfaces()
            .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
            .toList()) {
      if (isUp(device)) {
        for (InetAddress address : device.inetAddresses().toList()) {
          // The JDK gives every IPv6 address a scope, which means nothing on another host.
          result.add(new Address(device.getName(), InetAddress.getByAddress(address.getAddress())));
        }
      }
    }
    return result;
  }

  /** Names this boot's network namespace or, where the system has none, the host. */
  static String networkId() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
          .strip()
          .concat(Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString());
    } catch (IOException _) {
      return hostName();
    }
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (IOException _) {
      return "localhost";
    }
  }

  private static boolean isUp(NetworkInterface device) {
    try {
      return device.isUp();
    } catch (IOException _) {
      return false; // Containers' interfaces come and go at any time.
    }
  }
}
