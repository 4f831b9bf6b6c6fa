package dev.ucc.tools.info;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.config.Configuration;
import dev.ucc.config.Range;
import dev.ucc.core.context.Startup;
import dev.ucc.core.selection.Catalog;
import dev.ucc.core.selection.SelectionTable.Row;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Words what this JVM's catalog holds. Each part ends with a newline. */
final class Report {
  private static final int WIDTH = 100;

  private final Catalog catalog;

  Report(Catalog catalog) {
    this.catalog = catalog;
  }

  String overview(String version) {
    StringJoiner text = lines();
    text.add("UCC for Java " + version + ", SPI " + Transport.SPI_VERSION);
    text.add("Java " + Runtime.version() + " in " + System.getProperty("java.home"));
    text.add("").add("Transports");
    Map<String, String> unusable = catalog.unusableHere();
    for (Transport transport : catalog.found()) {
      String reason = unusable.get(transport.name());
      if (reason != null) {
        text.add("  " + transport.name() + ": unavailable: " + reason);
      } else {
        text.add(
            "  %s: score %s, %s"
                .formatted(transport.name(), score(transport.defaultScore()), hosts(transport)));
      }
      // One that lacks only its hardware can still be asked for, so it says what it has.
      if (reason == null
          || (catalog.enabled().contains(transport)
              && transport.unavailableReason(catalog.configuration()).isEmpty())) {
        describe(transport).forEach(line -> text.add("    " + line));
      }
    }
    boolean nativeAccess = Transport.class.getModule().isNativeAccessEnabled();
    text.add("").add("Fast paths");
    text.add("  native access: " + (nativeAccess ? "on" : "off"));
    text.add("  reductions: " + Startup.describeReductions());
    return text.toString();
  }

  private String hosts(Transport transport) {
    if (catalog.reach().obstacle(transport, true).isPresent()) {
      return "one host";
    }
    return catalog.reach().obstacle(transport, false).isPresent() ? "between hosts" : "any hosts";
  }

  /**
   * A plugin may load libraries to answer, and its failure should not hide the other transports.
   */
  private List<String> describe(Transport transport) {
    try {
      return transport.describe(catalog.configuration());
    } catch (RuntimeException | LinkageError e) {
      return List.of("it failed to describe itself: " + e);
    }
  }

  String settings() {
    StringJoiner text = lines();
    List<Configuration.Entry> entries = catalog.configuration().entries();
    for (int i = 0; i < entries.size(); i++) {
      Configuration.Entry entry = entries.get(i);
      text.add(entry.name() + "=" + entry.text() + "  (" + entry.source() + ")");
      // The values that sections give a setting follow its own, and share its help.
      if (i + 1 == entries.size() || !entries.get(i + 1).name().equals(entry.name())) {
        wrap(entry.help(), text);
      }
    }
    return text.toString();
  }

  String scores(int teamSize, int hosts) {
    if (teamSize == 1) {
      return "A team of one needs no transport.\n";
    }
    List<Row> rows =
        catalog
            .selector(teamSize, Math.ceilDiv(teamSize, hosts), hosts)
            .table(catalog.unusableHere());
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("collective", "memory", "bytes", "transport", "algorithm", "score"));
    for (CollectiveKind kind : CollectiveKind.all()) {
      for (MemoryType memory : MemoryType.all()) {
        // A gap in host memory is news; that nothing serves another memory type is not.
        if (memory.equals(MemoryType.HOST)
            || rows.stream().anyMatch(row -> row.memoryType().equals(memory))) {
          addScores(table, kind, memory, rows);
        }
      }
    }
    return "A team of %s ranks on %s %s; reductions are sums of float32.\n"
            .formatted(teamSize, hosts, hosts == 1 ? "host" : "hosts")
        + aligned(table);
  }

  private static void addScores(
      List<List<String>> table, CollectiveKind kind, MemoryType memory, List<Row> rows) {
    long nextBytes = 0;
    for (Row row : rows) {
      if (row.kind().equals(kind) && row.memoryType().equals(memory)) {
        if (row.bytes().first() > nextBytes) {
          table.add(unserved(kind, memory, new Range(nextBytes, row.bytes().first() - 1)));
        }
        table.add(
            List.of(
                kind.name(),
                memory.name(),
                row.bytes().toBytesString(),
                row.choice().way(),
                row.choice().algorithmName(),
                score(row.score())));
        if (row.bytes().last() == Range.INFINITY) {
          return;
        }
        nextBytes = row.bytes().last() + 1;
      }
    }
    table.add(unserved(kind, memory, new Range(nextBytes, Range.INFINITY)));
  }

  private static List<String> unserved(CollectiveKind kind, MemoryType memory, Range bytes) {
    return List.of(kind.name(), memory.name(), bytes.toBytesString(), "none", "-", "-");
  }

  String algorithms() {
    List<String> transports = new ArrayList<>();
    catalog.found().forEach(transport -> transports.add(transport.name()));
    transports.add("hier");
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("transport", "collective", "algorithms"));
    for (String transport : transports) {
      for (CollectiveKind kind : CollectiveKind.all()) {
        List<String> names = catalog.algorithms(transport, kind);
        StringJoiner numbered = new StringJoiner(", ").setEmptyValue("none");
        for (int i = 0; i < names.size(); i++) {
          numbered.add("@" + i + " " + names.get(i));
        }
        table.add(List.of(transport, kind.name(), numbered.toString()));
      }
    }
    return aligned(table);
  }

  private static String score(int score) {
    return score == Integer.MAX_VALUE ? "inf" : Integer.toString(score);
  }

  private static String aligned(List<List<String>> table) {
    int[] widths = new int[table.getFirst().size()];
    for (List<String> row : table) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    StringJoiner text = lines();
    for (List<String> row : table) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        line.append(row.get(column)).repeat(' ', widths[column] + 2 - row.get(column).length());
      }
      text.add(line.toString().stripTrailing());
    }
    return text.toString();
  }

  private static void wrap(String help, StringJoiner text) {
    String indent = "   ";
    StringBuilder line = new StringBuilder(indent);
    for (String word : help.split(" ", -1)) {
      if (line.length() > indent.length() && line.length() + 1 + word.length() > WIDTH) {
        text.add(line.toString());
        line.setLength(indent.length());
      }
      line.append(' ').append(word);
    }
    text.add(line.toString());
  }

  private static StringJoiner lines() {
    return new StringJoiner("\n", "", "\n");
  }
}
