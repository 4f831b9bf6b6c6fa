package dev.ucc.tools.hosts;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.config.TextFile;
import dev.ucc.tools.program.LaunchException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code -H} and host files. A name that is repeated adds to the slots of its first, and one
 * after a {@code ^} is left out, wherever it stands.
 */
public final class HostLists {
  private static final Pattern COMMENT = Pattern.compile("(#|//)[^\n]*|(?s)/\\*.*?\\*/");

  private final Map<String, Host> hosts = new LinkedHashMap<>();
  private final Set<String> excluded = new HashSet<>();

  private HostLists() {}

  /**
   * Returns the hosts in their order, and none if no source is given. Given both, the lists choose
   * among the file's hosts. Sources that only leave hosts out take them from the allocation.
   *
   * @param lists the values of {@code -H}
   * @param allocation the hosts that a batch system has given this job
   * @throws LaunchException naming the entry or the line that is wrong
   */
  public static List<Host> read(
      List<String> lists, @Nullable String file, Supplier<List<Host>> allocation) {
    HostLists inFile = new HostLists();
    if (file != null) {
      inFile.addFile(file);
    }
    HostLists listed = new HostLists();
    for (String list : lists) {
      for (String item : list.split(",", -1)) {
        try {
          listed.add(new HostEntry(item), inFile, file);
        } catch (IllegalArgumentException e) {
          throw new LaunchException(MISUSE, "-H " + list + ": " + e.getMessage());
        }
      }
    }
    List<Host> all = new ArrayList<>((listed.hosts.isEmpty() ? inFile : listed).hosts.values());
    all = all.isEmpty() ? new ArrayList<>(allocation.get()) : all;
    all.removeIf(
        host -> inFile.excluded.contains(bare(host)) || listed.excluded.contains(bare(host)));
    if (all.isEmpty() && (file != null || !lists.isEmpty())) {
      throw new LaunchException(
          MISUSE, (lists.isEmpty() ? "the host file " + file : "-H") + " leaves no host");
    }
    return all;
  }

  private void add(HostEntry entry, HostLists inFile, @Nullable String file) {
    Host host = entry.host();
    Host known = inFile.hosts.get(key(host));
    if (entry.isExcluded() || inFile.hosts.isEmpty()) {
      add(entry);
    } else if (known == null) {
      throw new IllegalArgumentException(host.name() + " is not in " + file);
    } else {
      hosts.put(key(host), entry.statesSlots() ? known.withSlots(host.slots()) : known);
    }
  }

  private void add(HostEntry entry) {
    Host host = entry.host();
    if (entry.isExcluded()) {
      excluded.add(bare(host));
    } else {
      hosts.merge(key(host), host, Host::plus);
    }
  }

  private void addFile(String file) {
    String text;
    try {
      text = String.join("\n", TextFile.lines(new File(file)));
    } catch (IOException e) {
      throw new LaunchException(
          MISUSE, "cannot read the host file " + file + ": " + e.getMessage());
    }
    // A comment leaves its line ends, so that the lines keep their numbers.
    Matcher comments = COMMENT.matcher(text);
    String[] lines =
        comments.replaceAll(found -> found.group().replaceAll("[^\n]+", " ")).split("\n", -1);
    for (int i = 0; i < lines.length; i++) {
      try {
        TextFile.checkDecoded(lines[i]);
        if (!lines[i].isBlank()) {
          add(new HostEntry(lines[i]));
        }
      } catch (IllegalArgumentException e) {
        throw new LaunchException(MISUSE, file + ", line " + (i + 1) + ": " + e.getMessage());
      }
    }
    if (hosts.isEmpty() && excluded.isEmpty()) {
      throw new LaunchException(MISUSE, "the host file " + file + " names no host");
    }
  }

  /** Letter case matters in a user's name, and not in a host's. */
  private static String key(Host host) {
    return host.name().substring(0, host.name().lastIndexOf('@') + 1) + bare(host);
  }

  private static String bare(Host host) {
    return host.name().substring(host.name().lastIndexOf('@') + 1).toLowerCase(Locale.ROOT);
  }
}
