package dev.ucc.compatibility;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What programs may rely on, as lines of {@code owner: item {limits}}.
 *
 * <p>A limit, such as {@code final} or {@code protected}, narrows what a program can do with the
 * item. A later listing may add items and drop limits, but give no old owner an abstract item.
 */
final class Listing {
  private final SortedMap<String, Set<String>> limitsByItem = new TreeMap<>();

  static Listing parse(List<String> lines) {
    Listing listing = new Listing();
    for (String line : lines) {
      int open = line.endsWith("}") ? line.lastIndexOf(" {") : line.length();
      if (!line.isBlank() && !line.startsWith("#")) {
        String limits = line.substring(open).replaceAll("[{}]", "").strip();
        listing.limitsByItem.put(
            line.substring(0, open),
            new TreeSet<>(limits.isEmpty() ? List.of() : List.of(limits.split(" "))));
      }
    }
    return listing;
  }

  void add(String owner, String item) {
    add(owner, item, Set.of());
  }

  void add(String owner, String item, Set<String> limits) {
    limitsByItem.put(owner + ": " + item, new TreeSet<>(limits));
  }

  List<String> lines() {
    return limitsByItem.entrySet().stream().map(Listing::line).toList();
  }

  /** Returns a sentence for each way in which this would break a program for the earlier one. */
  List<String> breaksSince(Listing earlier) {
    List<String> breaks = new ArrayList<>();
    Set<String> owners = new TreeSet<>();
    earlier.limitsByItem.forEach(
        (item, limits) -> {
          owners.add(owner(item));
          Set<String> now = limitsByItem.get(item);
          if (now == null) {
            breaks.add("removed or changed: " + item);
          } else if (!limits.containsAll(now)) {
            breaks.add("restricted: " + line(Map.entry(item, now)));
          }
        });
    limitsByItem.forEach(
        (item, limits) -> {
          if (limits.contains("abstract")
              && owners.contains(owner(item))
              && !earlier.limitsByItem.containsKey(item)) {
            breaks.add("new, and needs a default: " + item);
          }
        });
    return breaks;
  }

  private static String owner(String item) {
    return item.substring(0, item.indexOf(": "));
  }

  private static String line(Map.Entry<String, Set<String>> entry) {
    Set<String> limits = entry.getValue();
    return entry.getKey() + (limits.isEmpty() ? "" : " {" + String.join(" ", limits) + "}");
  }
}
