package dev.ucc.bench.compare;

import dev.ucc.bench.compare.Results.Row;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The form in which results are printed, saved and read back. The title is optional.
 *
 * <pre>
 * # Shared memory, 2 ranks
 * microseconds   openmpi   ucc   ours   our slowest  speed-up
 * barrier:0         0.29     -   0.23          0.52      1.23
 * speed-up over the best peer: geomean 1.23 worst 1.23 at barrier:0
 * </pre>
 */
final class TextTable {
  private static final String HEADING = "microseconds";
  private static final String OUR_COLUMNS = "our slowest  speed-up";
  private static final String MEAN = "speed-up over the best peer: geomean ";

  private TextTable() {}

  static String write(Results results) {
    StringBuilder text = new StringBuilder("# " + results.title() + "\n");
    text.append(format("%-26s", HEADING));
    results.contenders().forEach(name -> text.append(format(" %10s", name)));
    text.append(results.hasOurs() ? "   " + OUR_COLUMNS : "").append('\n');
    for (Row row : results.rows()) {
      text.append(format("%-26s", row.cell()));
      for (String name : results.contenders()) {
        text.append(format(" %10s", row.best().containsKey(name) ? time(row.time(name)) : "-"));
      }
      if (results.hasOurs()) {
        text.append(format(" %13s %9.2f", time(row.ourSlowest()), row.speedUp()));
      }
      text.append('\n');
    }
    if (results.hasOurs()) {
      Row worst = results.worst();
      text.append(
          format("%s%.2f worst %.2f at %s\n", MEAN, results.mean(), worst.speedUp(), worst.cell()));
    }
    return text.toString();
  }

  /** Reads a table. {@code name} is for errors, and is the title if the table has none. */
  static Results read(String name, List<String> lines) {
    String title = name;
    List<String> contenders = List.of();
    List<Row> rows = new ArrayList<>();
    double mean = Double.NaN;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).strip();
      try {
        if (line.startsWith("#")) {
          title = contenders.isEmpty() ? line.substring(1).strip() : title;
        } else if (line.startsWith(HEADING)) {
          if (!contenders.isEmpty()) {
            throw new CompareException("a second table starts; give each its own file");
          }
          contenders = words(line.substring(HEADING.length()).replace(OUR_COLUMNS, ""));
        } else if (line.startsWith(MEAN)) {
          mean = number(words(line.substring(MEAN.length())).getFirst());
        } else if (!contenders.isEmpty() && !line.isEmpty()) {
          rows.add(row(words(line), contenders));
        }
      } catch (CompareException e) {
        throw new CompareException(name + ", line " + (i + 1) + ": " + e.getMessage());
      }
    }
    if (rows.isEmpty()) {
      throw new CompareException(
          name + " has no table of results, under a line that starts " + HEADING);
    }
    return new Results(
        title,
        contenders,
        rows,
        Double.isNaN(mean) ? Results.geometricMean(rows, Row::speedUp) : mean);
  }

  private static Row row(List<String> words, List<String> contenders) {
    boolean ours = contenders.contains(Results.OURS);
    int numbers = contenders.size() + (ours ? 2 : 0);
    if (words.size() != 1 + numbers) {
      throw new CompareException("expected a cell and " + numbers + " numbers");
    }
    Map<String, Double> best = new LinkedHashMap<>();
    for (int i = 0; i < contenders.size(); i++) {
      if (!words.get(1 + i).equals("-")) {
        best.put(contenders.get(i), number(words.get(1 + i)));
      }
    }
    return new Row(
        Cell.parse(words.getFirst()),
        best,
        ours ? number(words.get(numbers - 1)) : Double.NaN,
        ours ? number(words.get(numbers)) : Double.NaN);
  }

  private static double number(String word) {
    if (!word.matches("[0-9]+(\\.[0-9]+)?")) {
      throw new CompareException("'" + word + "' is not a number");
    }
    return Double.parseDouble(word);
  }

  private static String time(double micros) {
    return format(micros < 1 ? "%.3f" : "%.2f", micros);
  }

  private static List<String> words(String line) {
    return List.of(line.strip().split("\\s+", -1));
  }

  /** Formats with a decimal point, whatever the locale. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not in the JDK.
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
