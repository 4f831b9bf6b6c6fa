package dev.ucc.tools.hosts;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads one host: {@code [^][user@]host[:slots] [key=value]...}. No name that it accepts starts
 * with a dash or holds anything that a shell would act on.
 */
final class HostEntry {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]*");
  private static final Pattern USER = Pattern.compile("\\w[\\w.@-]*");
  private static final Pattern IPV6 = Pattern.compile("([\\p{XDigit}:.]+)(%[\\w.-]+)?");
  private static final Pattern WITH_SLOTS = Pattern.compile("(\\[.*]|[^:]*):([^:]*)");

  private static final int MAX_SLOTS = 999_999;
  private static final int MAX_PORT = 65_535;

  private final Map<String, String> values = new HashMap<>();
  private final String address;
  private final boolean excluded;

  /** Reads an entry, or throws an {@link IllegalArgumentException} that says what is wrong. */
  HostEntry(String text) {
    excluded = text.strip().startsWith("^");
    String[] words =
        text.strip().substring(excluded ? 1 : 0).replaceAll("\\s*=\\s*", "=").split("\\s+", -1);
    int at = words[0].lastIndexOf('@');
    if (at >= 0) {
      put("user", words[0].substring(0, at));
    }
    String host = words[0].substring(at + 1);
    Matcher withSlots = WITH_SLOTS.matcher(host);
    if (withSlots.matches()) {
      host = withSlots.group(1);
      put("slots", withSlots.group(2));
    }
    address = checked(host);
    for (int i = 1; i < words.length; i++) {
      readPair(words[i]);
    }
  }

  /** Returns whether the entry takes the host out of the list. */
  boolean isExcluded() {
    return excluded;
  }

  boolean statesSlots() {
    return values.containsKey("slots");
  }

  Host host() {
    int maxSlots = count("max_slots", Host.UNLIMITED, MAX_SLOTS);
    int slots = count("slots", maxSlots == Host.UNLIMITED ? 1 : maxSlots, MAX_SLOTS);
    if (slots > maxSlots) {
      throw new IllegalArgumentException("slots=" + slots + " is more than max_slots=" + maxSlots);
    }
    String user = values.get("user");
    if (user != null && !USER.matcher(user).matches()) {
      throw new IllegalArgumentException("'" + user + "' is not a user name");
    }
    int port = count("port", 0, MAX_PORT);
    return new Host(user == null ? address : user + "@" + address, port, slots, maxSlots);
  }

  private void readPair(String word) {
    int equals = word.indexOf('=');
    String value = word.substring(equals + 1);
    switch (word.substring(0, Math.max(0, equals)).toLowerCase(Locale.ROOT).replace('-', '_')) {
      case "slots", "count", "cpu" -> put("slots", value);
      case "max_slots", "slots_max", "max_count", "count_max", "max_cpu", "cpu_max" ->
          put("max_slots", value);
      case "user", "username", "user_name" -> put("user", value);
      case "port" -> put("port", value);
      case "ifhn", "binding" -> {} // MPICH's, for which UCC has settings of its own.
      default ->
          throw new IllegalArgumentException(
              "'" + word + "' is none of slots=N, max_slots=N, port=N and user=NAME");
    }
  }

  private void put(String key, String value) {
    if (values.put(key, value) != null) {
      throw new IllegalArgumentException(key + " is given twice");
    }
  }

  private int count(String key, int byDefault, int max) {
    String text = values.get(key);
    if (text != null && !(text.matches("0*[1-9][0-9]{0,5}") && Integer.parseInt(text) <= max)) {
      throw new IllegalArgumentException(
          key + " must be a number from 1 to " + max + ", not '" + text + "'");
    }
    return text == null ? byDefault : Integer.parseInt(text);
  }

  private static String checked(String host) {
    if (NAME.matcher(host).matches()) {
      return host;
    }
    boolean bracketed = host.startsWith("[") && host.endsWith("]");
    String bare = bracketed ? host.substring(1, host.length() - 1) : host;
    Matcher ipv6 = IPV6.matcher(bare);
    if (ipv6.matches() && isLiteral(ipv6.group(1))) {
      return bare;
    }
    throw new IllegalArgumentException("'" + host + "' is not a host name or an address");
  }

  private static boolean isLiteral(String text) {
    try {
      var _ = InetAddress.ofLiteral(text);
      return true;
    } catch (IllegalArgumentException _) {
      return false;
    }
  }
}
