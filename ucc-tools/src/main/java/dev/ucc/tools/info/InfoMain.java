package dev.ucc.tools.info;

import dev.ucc.ConfigException;
import dev.ucc.core.context.Startup;
import dev.ucc.core.selection.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Prints the answer to a {@link Query}. */
public final class InfoMain {
  private InfoMain() {}

  /** Takes the result of {@link Query#toArguments}. */
  public static void main(String[] args) {
    try {
      Catalog catalog = Startup.catalog(Map.of(), List.of());
      for (String warning : catalog.configuration().warnings()) {
        System.err.println("ucc info: warning: " + warning);
      }
      System.out.print(answer(Query.fromArguments(args), new Report(catalog)));
    } catch (ConfigException e) {
      System.err.println("ucc info: " + e.getMessage());
      System.exit(1);
    }
  }

  private static String answer(Query query, Report report) {
    List<String> parts = new ArrayList<>();
    if (query.config()) {
      parts.add(report.settings());
    }
    if (query.scores()) {
      parts.add(report.scores(query.teamSize(), query.hosts()));
    }
    if (query.algorithms()) {
      parts.add(report.algorithms());
    }
    return parts.isEmpty() ? report.overview(query.version()) : String.join("\n", parts);
  }
}
