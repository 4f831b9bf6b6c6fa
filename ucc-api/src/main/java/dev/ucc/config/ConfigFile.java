package dev.ucc.config;

import dev.ucc.ConfigException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the lines of a {@code ucc.conf}: {@code NAME=value}, section headings and comments. */
final class ConfigFile {
  private static final String OPENING_QUOTES = "\"'“‘";
  private static final String CLOSING_QUOTES = "\"'”’";

  private final String path;
  private final List<String> warnings;
  private final List<Assignment> assignments = new ArrayList<>();
  private final Map<String, Assignment> latest = new HashMap<>();
  private @Nullable Section section;
  private boolean warnedOfProcessor;
  private int lineNumber;

  private ConfigFile(String path, List<String> warnings) {
    this.path = path;
    this.warnings = warnings;
  }

  /** Returns the assignments in the order written, and adds to the warnings. */
  static List<Assignment> parse(String path, List<String> lines, List<String> warnings) {
    ConfigFile file = new ConfigFile(path, warnings);
    for (String line : lines) {
      file.lineNumber++;
      try {
        file.readLine(line.strip());
      } catch (IllegalArgumentException e) {
        // A broken line may be the secret, or what remains of it, so only a heading is quoted.
        String quoted = line.strip().startsWith("[") ? line.strip() + ": " : "";
        throw new ConfigException(file.place() + ": " + quoted + e.getMessage(), e);
      }
    }
    return file.assignments;
  }

  private String place() {
    return path + ":" + lineNumber;
  }

  private void readLine(String line) {
    if (line.startsWith("[")) {
      readHeading(line);
    } else if (!isCommentOrEmpty(line)) {
      boolean exported =
          line.toLowerCase(Locale.ROOT).startsWith("export")
              && line.length() > 6
              && Character.isWhitespace(line.charAt(6));
      readAssignment(exported ? line.substring(6).strip() : line);
    }
  }

  private void readHeading(String line) {
    int end = line.indexOf(']');
    if (end < 0 || !isCommentOrEmpty(line.substring(end + 1).strip())) {
      throw new IllegalArgumentException(
          "expected a heading alone on its line, such as [team_size=4]");
    }
    TextFile.checkDecoded(line.substring(1, end));
    Section heading = Section.parse(line.substring(1, end));
    section = heading;
    if (heading.byProcessor() && !warnedOfProcessor) {
      warnedOfProcessor = true;
      warnings.add(
          place()
              + ": sections with vendor, model or sock never apply; team_size, ppn and nnodes are supported");
    }
  }

  private void readAssignment(String line) {
    int end = 0;
    while (end < line.length() && isNameCharacter(line.charAt(end))) {
      end++;
    }
    String name = Assignment.canonicalName(line.substring(0, end));
    String rest = line.substring(end).strip();
    if (name.isEmpty() || !rest.startsWith("=")) {
      TextFile.checkDecoded(line);
      throw new IllegalArgumentException(
          (name.startsWith("UCC_") && !name.startsWith(CoreSettings.SECRET.name())
                  ? name + " is not followed by \"=\"; "
                  : "")
              + "expected NAME=value, a [section] or a # comment");
    }
    Assignment assignment = new Assignment(name, value(name, rest.substring(1)), place(), section);
    TextFile.checkDecoded(assignment.text());
    assignments.add(assignment);
    if (section == null || !section.byProcessor()) {
      Assignment earlier = latest.put(section + name, assignment);
      if (earlier != null && !earlier.text().equals(assignment.text())) {
        warnings.add(place() + ": " + name + " replaces the value given at " + earlier.source());
      }
    }
  }

  /** Takes the quotes and the comment off what follows the {@code =}. */
  private String value(String name, String text) {
    String stripped = text.strip();
    int quote = stripped.isEmpty() ? -1 : OPENING_QUOTES.indexOf(stripped.charAt(0));
    if (quote >= 0) {
      int end = stripped.indexOf(CLOSING_QUOTES.charAt(quote), 1);
      if (end < 0 || !isCommentOrEmpty(stripped.substring(end + 1).strip())) {
        throw new IllegalArgumentException(
            "the value of " + name + " opens with a quote, but does not end with it");
      }
      return stripped.substring(1, end).strip();
    }
    // A # joins the tokens of a TUNE, so it starts a comment only after a space.
    for (int i = 1; i < text.length(); i++) {
      if (Character.isWhitespace(text.charAt(i - 1)) && startsComment(text.charAt(i))) {
        if (name.endsWith("_TUNE") && startsWithToken(text.substring(i + 1))) {
          warnings.add(
              place()
                  + ": \""
                  + text.substring(i).strip()
                  + "\" is read as a comment; if it is part of "
                  + name
                  + ", put the value in quotes");
        }
        return text.substring(0, i).strip();
      }
    }
    return stripped;
  }

  private static boolean startsWithToken(String comment) {
    List<String> words = Words.split(comment, " \t");
    return !words.isEmpty()
        && (words.getFirst().startsWith("@") || Words.split(words.getFirst(), ":").size() > 1);
  }

  private static boolean isNameCharacter(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '-';
  }

  private static boolean isCommentOrEmpty(String text) {
    return text.isEmpty() || startsComment(text.charAt(0));
  }

  private static boolean startsComment(char c) {
    return c == '#' || c == ';';
  }
}
