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
 * @param slots the ranks that it takes before the next host's turn
 * @param maxSlots the most ranks that it ever takes
 */
public record Host(String name, int slots, int maxSlots) {
  static final int UNLIMITED = Integer.MAX_VALUE;

  /** Returns whether the name is this machine's, so far as that shows without a name server. */
  public boolean isLocal() {
    String given = name.toLowerCase(Locale.ROOT);
    if (given.equals("localhost")) {
      return true;
    } else if (given.contains("@")) {
      return false;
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

  Host plus(Host other) {
    return new Host(name, sum(slots, other.slots), sum(maxSlots, other.maxSlots));
  }

  private static int sum(int a, int b) {
    return Math.clamp((long) a + b, 0, UNLIMITED);
  }
}
