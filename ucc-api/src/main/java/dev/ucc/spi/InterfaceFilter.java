package dev.ucc.spi;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/**
 * The interfaces that a {@link ListenPolicy} allows.
 *
 * @param text what the user wrote
 * @param selects whether the rules say what to use, rather than what to leave out
 */
record InterfaceFilter(String text, boolean selects, List<Rule> rules) {
  private static final String VALID =
      "expected auto, or interface names (eth0, ib*) and subnets (10.1.0.0/16, fd00::/8) separated"
          + " by commas, with one leading ^ to exclude them all";

  /** One item of the list. */
  sealed interface Rule {
    boolean matches(HostNetwork.Address candidate);
  }

  private record Name(String start, boolean wildcard) implements Rule {
    @Override
    public boolean matches(HostNetwork.Address candidate) {
      String name = candidate.interfaceName();
      return wildcard ? name.startsWith(start) : name.equals(start);
    }
  }

  private record Subnet(InetAddress base, int prefixBits) implements Rule {
    @Override
    public boolean matches(HostNetwork.Address candidate) {
      byte[] ours = base.getAddress();
      byte[] theirs = candidate.address().getAddress();
      if (ours.length != theirs.length) {
        return false;
      }
      for (int bit = 0; bit < prefixBits; bit++) {
        if (((ours[bit / 8] ^ theirs[bit / 8]) & (0x80 >> (bit % 8))) != 0) {
          return false;
        }
      }
      return true;
    }
  }

  static InterfaceFilter parse(String value) {
    String text = value.strip();
    if (text.isEmpty() || text.equalsIgnoreCase("auto")) {
      return new InterfaceFilter("auto", false, List.of());
    }
    boolean excludes = text.startsWith("^");
    var rules = new ArrayList<Rule>();
    for (String item : text.substring(excludes ? 1 : 0).split(",", -1)) {
      rules.add(rule(item.strip()));
    }
    return new InterfaceFilter(text, !excludes, List.copyOf(rules));
  }

  private static Rule rule(String item) {
    if (item.matches(".*/.*|[0-9.]+|.*:.*:.*")) {
      return subnet(item);
    }
    if (!item.matches("[^\\s^*]+\\*?|\\*")) {
      throw new IllegalArgumentException("'" + item + "' is not an interface's name; " + VALID);
    }
    boolean wildcard = item.endsWith("*");
    return new Name(item.substring(0, item.length() - (wildcard ? 1 : 0)), wildcard);
  }

  private static Subnet subnet(String item) {
    String[] parts = item.split("/", 2);
    try {
      InetAddress base = InetAddress.ofLiteral(parts[0]);
      int maxBits = base.getAddress().length * Byte.SIZE;
      int bits = parts.length == 1 ? maxBits : Integer.parseInt(parts[1]);
      // The JDK would read 10.1/16 as 10.0.0.1/16.
      boolean whole = parts[0].contains(":") || parts[0].split("\\.", -1).length == 4;
      if (whole && bits >= 0 && bits <= maxBits) {
        return new Subnet(base, bits);
      }
    } catch (IllegalArgumentException _) {
      // The message below says more.
    }
    throw new IllegalArgumentException("'" + item + "' is not a subnet; " + VALID);
  }

  boolean allows(HostNetwork.Address candidate) {
    return selects == (position(candidate) < rules.size());
  }

  /** Returns the index of the first rule that matches, or the number of rules. */
  int position(HostNetwork.Address candidate) {
    int index = 0;
    while (index < rules.size() && !rules.get(index).matches(candidate)) {
      index++;
    }
    return index;
  }

  @Override
  public String toString() {
    return text;
  }
}
