package dev.ucc.tools.hosts;

import dev.ucc.bootstrap.Machine;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Locale;

/**
 * A host that may take ranks.
 *
 * @param name what ssh gets: {@code host} or {@code user@host}, with no brackets
 * @param port of its sshd, or 0 for the usual one
 * @param slots the ranks that it takes before the next host's turn
 * @param maxSlots the most ranks that it ever takes
 */
public record Host(String name, int port, int slots, int maxSlots) {
  static final int UNLIMITED = Integer.MAX_VALUE;

  /** Makes a host with the usual port. */
  public Host(String name, int slots, int maxSlots) {
    this(name, 0, slots, maxSlots);
  }

  /** Returns whether the name is this machine's, so far as that shows without a name server. */
  public boolean isLocal() {
    String given = name.toLowerCase(Locale.ROOT);
    if (given.contains("@") || port != 0) {
      return false;
    } else if (given.equals("localhost")) {
      return true;
    }
    try {
      return NetworkInterface.getByInetAddress(InetAddress.ofLiteral(given)) != null;
    } catch (IllegalArgumentException | IOException _) {
      String own = Machine.hostName().toLowerCase(Locale.ROOT);
      return given.equals(own) || isShortFor(given, own) || isShortFor(own, given);
    }
  }

  private static boolean isShortFor(String label, String full) {
    return !label.contains(".") && full.startsWith(label + ".");
  }

  /** Returns this host with another number of slots. */
  public Host withSlots(int count) {
    return new Host(name, port, count, maxSlots);
  }

  Host plus(Host other) {
    if (port != other.port && port != 0 && other.port != 0) {
      throw new IllegalArgumentException(name + " has the port " + port + " already");
    }
    return new Host(
        name, Math.max(port, other.port), sum(slots, other.slots), sum(maxSlots, other.maxSlots));
  }

  private static int sum(int a, int b) {
    return Math.clamp((long) a + b, 0, UNLIMITED);
  }
}
