import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Expands the kernels' templates: {@code java GenerateKernels.java TEMPLATES OUTPUT}.
 *
 * <p>A template is Java with <code>${name}</code> placeholders and these lines:
 *
 * <pre>
 * ## text         a comment on the template
 * #for a  b       repeats up to #end for each row below; two or more spaces part the columns
 * #:   1  2       a row
 * #if x in y z    keeps the lines up to #end if x is one of the words after "in"
 * #unless x in y  keeps them if it is not
 * #file Name      what follows goes to Name.java
 * </pre>
 */
public final class GenerateKernels {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

  private final Map<String, StringBuilder> files;
  private final Path template;
  private StringBuilder output = new StringBuilder();

  private GenerateKernels(Path template, Map<String, StringBuilder> files) {
    this.template = template;
    this.files = files;
  }

  public static void main(String[] args) throws IOException {
    Map<String, StringBuilder> files = new HashMap<>();
    for (Path template : list(Path.of(args[0]))) {
      if (template.toString().endsWith(".template")) {
        new GenerateKernels(template, files).expand(Files.readAllLines(template), Map.of());
      }
    }
    Path folder = Files.createDirectories(Path.of(args[1]));
    for (Path old : list(folder)) {
      if (!files.containsKey(old.getFileName().toString())) {
        Files.delete(old);
      }
    }
    for (Map.Entry<String, StringBuilder> file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      // Rewriting an unchanged file would make Maven compile every module again.
      if (!Files.exists(path) || !Files.readString(path).contentEquals(file.getValue())) {
        Files.writeString(path, file.getValue());
      }
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.toList();
    }
  }

  private void expand(List<String> lines, Map<String, String> values) {
    for (int at = 0; at < lines.size(); at++) {
      String line = lines.get(at).strip();
      if (opensBlock(line)) {
        int end = endOfBlock(lines, at);
        List<String> body = lines.subList(at + 1, end);
        if (line.startsWith("#for ")) {
          repeat(columns(line), body, values);
        } else if (holds(substitute(line, values)) == line.startsWith("#if ")) {
          expand(body, values);
        }
        at = end;
      } else if (line.startsWith("#file ")) {
        output = new StringBuilder("// Generated from " + template.getFileName() + ".\n");
        files.put(columns(substitute(line, values)).getFirst() + ".java", output);
      } else if (!line.startsWith("##")) {
        output.append(substitute(lines.get(at), values)).append('\n');
      }
    }
  }

  private void repeat(List<String> names, List<String> block, Map<String, String> outer) {
    List<List<String>> rows = new ArrayList<>();
    while (block.get(rows.size()).strip().startsWith("#: ")) {
      rows.add(columns(block.get(rows.size()).strip()));
    }
    for (List<String> row : rows) {
      if (row.size() != names.size()) {
        throw error("the row " + row + " does not fit the columns " + names);
      }
      Map<String, String> values = new HashMap<>(outer);
      for (int i = 0; i < row.size(); i++) {
        values.put(names.get(i), substitute(row.get(i), outer));
      }
      expand(block.subList(rows.size(), block.size()), values);
    }
  }

  private boolean holds(String condition) {
    List<String> words = List.of(condition.split(" +"));
    if (words.size() < 4 || !words.get(2).equals("in")) {
      throw error("expected \"#if x in y z\", not " + condition);
    }
    return words.subList(3, words.size()).contains(words.get(1));
  }

  private int endOfBlock(List<String> lines, int start) {
    int depth = 0;
    for (int at = start; at < lines.size(); at++) {
      String line = lines.get(at).strip();
      if (opensBlock(line)) {
        depth++;
      } else if (line.equals("#end") && --depth == 0) {
        return at;
      }
    }
    throw error("no #end for " + lines.get(start));
  }

  private String substitute(String text, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(
            match -> {
              String value = values.get(match.group(1));
              if (value == null) {
                throw error(match.group() + " has no value in " + text);
              }
              return Matcher.quoteReplacement(value);
            });
  }

  private static boolean opensBlock(String line) {
    return line.startsWith("#for ") || line.startsWith("#if ") || line.startsWith("#unless ");
  }

  private static List<String> columns(String directive) {
    return List.of(directive.substring(directive.indexOf(' ')).strip().split(" {2,}"));
  }

  private IllegalArgumentException error(String message) {
    return new IllegalArgumentException(template + ": " + message);
  }
}
