package dev.ucc.tools.remote;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words as a shell quotes them. */
public final class ShellWords {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
  private static final Pattern PIECE =
      Pattern.compile("(\\s+)|'([^']*)'|\"((?:[^\"\\\\]|\\\\.)*)\"|\\\\(.)|([^\\s'\"\\\\]+)");

  private ShellWords() {}

  /** Returns what any POSIX shell reads as exactly this word. */
  static String quote(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  /** Returns a command for people to read, on one line whatever its words hold. */
  public static String show(List<String> words) {
    return String.join(" ", words.stream().map(ShellWords::quote).toList())
        .replace("\n", "'$'\\n''")
        .replace("\r", "'$'\\r''");
  }

  /**
   * Splits a command at blanks, minding quotes and backslashes. Nothing is expanded.
   *
   * @throws IllegalArgumentException with the end of a sentence about the command
   */
  public static List<String> split(String command) {
    List<String> words = new ArrayList<>();
    boolean inWord = false;
    Matcher piece = PIECE.matcher(command);
    for (int at = 0; at < command.length(); at = piece.end()) {
      if (!piece.region(at, command.length()).lookingAt()) {
        throw new IllegalArgumentException("ends inside a quote");
      }
      boolean blank = piece.group(1) != null;
      if (!blank) {
        words.add((inWord ? words.removeLast() : "") + unquoted(piece));
      }
      inWord = !blank;
    }
    if (words.isEmpty()) {
      throw new IllegalArgumentException("names no command");
    }
    return words;
  }

  private static String unquoted(Matcher piece) {
    if (piece.group(3) != null) {
      return piece.group(3).replaceAll("\\\\([\"\\\\$`])", "$1");
    }
    return piece.group(piece.group(2) != null ? 2 : piece.group(4) != null ? 4 : 5);
  }
}
