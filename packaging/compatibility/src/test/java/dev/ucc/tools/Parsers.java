package dev.ucc.tools;

import java.util.Map;
import java.util.function.Supplier;
import picocli.CommandLine;

/** Lends the commands' parsers to the tests of another package. */
public final class Parsers {
  private Parsers() {}

  /** Returns a source of fresh parsers for each command in {@code bin/}, by its name. */
  public static Map<String, Supplier<CommandLine>> all() {
    return Map.of(
        "ucc", () -> Commands.parser(UccCommand.spec()),
        "uccrun", () -> Commands.parser(UccrunCommand.spec()));
  }
}
