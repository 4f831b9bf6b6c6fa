package dev.ucc.spi;

import java.util.function.Function;

/**
 * Declares a setting once: its name, default, help and how to read it.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {
  private final String name;
  private final String defaultText;
  private final String help;
  private final Function<String, T> parser;
  private final boolean agreed;

  private Setting(
      String name, String defaultText, String help, Function<String, T> parser, boolean agreed) {
    this.name = name;
    this.defaultText = defaultText;
    this.help = help;
    this.parser = parser;
    this.agreed = agreed;
  }

  /**
   * Declares a setting with its own syntax.
   *
   * @param name the environment variable, such as {@code UCC_TL_TCP_IFACE}
   * @param parser reads a value, or throws an {@link IllegalArgumentException} that says what is
   *     valid; the core adds the name, the value and where it came from
   */
  public static <T> Setting<T> of(
      String name, String defaultText, String help, Function<String, T> parser) {
    return new Setting<>(name, defaultText, help, parser, false);
  }

  /** Returns this setting as one that all ranks must give the same value, or start-up fails. */
  public Setting<T> agreed() {
    return new Setting<>(name, defaultText, help, parser, true);
  }

  /** Returns the name of the environment variable. */
  public String name() {
    return name;
  }

  /** Returns the default, as a user would write it. */
  public String defaultText() {
    return defaultText;
  }

  /** Returns a sentence or two for the reference page. */
  public String help() {
    return help;
  }

  /** Returns whether all ranks must give the same value. */
  public boolean isAgreed() {
    return agreed;
  }

  /** Reads a value, or throws an {@link IllegalArgumentException} that says what is valid. */
  public T parse(String text) {
    return parser.apply(text);
  }

  @Override
  public String toString() {
    return name;
  }
}
