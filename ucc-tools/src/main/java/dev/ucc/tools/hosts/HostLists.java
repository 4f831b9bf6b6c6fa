package dev.ucc.tools.hosts;

import static dev.ucc.tools.program.LaunchException.MISUSE;

import dev.ucc.config.TextFile;
import dev.ucc.tools.program.LaunchException;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads {@code -H} and host files. A name that is repeated adds to the slots of its first. */
public final class HostLists {
  private HostLists() {}

  /**
   * Returns the hosts in their order, and none if neither source is given. Given both, the lists
   * choose among the file's hosts.
   *
   * @param lists the values of {@code -H}
   * @throws LaunchException naming the entry or the line that is wrong
   */
  public static List<Host> read(List<String> lists, @Nullable String file) {
    Map<String, Host> inFile = file == null ? Map.of() : readFile(file);
    Map<String, Host> listed = new LinkedHashMap<>();
    for (String list : lists) {
      for (String item : list.split(",", -1)) {
        try {
          HostEntry entry = new HostEntry(item);
          Host host = entry.host();
          Host known = inFile.get(key(host));
          if (file == null) {
            listed.merge(key(host), host, Host::plus);
          } else if (known == null) {
            throw new IllegalArgumentException(host.name() + " is not in " + file);
          } else {
            int slots = entry.statesSlots() ? host.slots() : known.slots();
            listed.put(key(host), new Host(known.name(), slots, known.maxSlots()));
          }
        } catch (IllegalArgumentException e) {
          throw new LaunchException(MISUSE, "-H " + list + ": " + e.getMessage());
        }
      }
    }
    return new ArrayList<>((lists.isEmpty() ? inFile : listed).values());
  }

  private static Map<String, Host> readFile(String file) {
    List<String> lines;
    try {
      lines = TextFile.lines(new File(file));
    } catch (IOException e) {
      throw new LaunchException(
          MISUSE, "cannot read the host file " + file + ": " + e.getMessage());
    }
    Map<String, Host> hosts = new LinkedHashMap<>();
    for (int i = 0; i < lines.size(); i++) {
      String text = lines.get(i).split("#", 2)[0].strip();
      try {
        if (!text.isEmpty()) {
          Host host = new HostEntry(text).host();
          hosts.merge(key(host), host, Host::plus);
        }
      } catch (IllegalArgumentException e) {
        throw new LaunchException(MISUSE, file + ", line " + (i + 1) + ": " + e.getMessage());
      }
    }
    if (hosts.isEmpty()) {
      throw new LaunchException(MISUSE, "the host file " + file + " names no host");
    }
    return hosts;
  }

  /** Letter case matters in a user's name, and not in a host's. */
  private static String key(Host host) {
    int start = host.name().lastIndexOf('@') + 1;
    return host.name().substring(0, start) + host.name().substring(start).toLowerCase(Locale.ROOT);
  }
}
