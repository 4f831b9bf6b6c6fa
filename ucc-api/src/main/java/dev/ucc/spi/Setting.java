package dev.ucc.spi;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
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

  /** Declares a switch: yes or no, also written y, true, on, 1 and n, false, off, 0. */
  public static Setting<Boolean> ofBoolean(String name, String defaultText, String help) {
    return of(name, defaultText, help, Setting::parseBoolean);
  }

  /**
   * Declares a size in bytes, such as {@code 512}, {@code 4k} or {@code 1.5MB}. The units k, m, g
   * and t are powers of 1024.
   */
  public static Setting<Long> ofBytes(
      String name, String defaultText, String help, long minBytes, long maxBytes) {
    return of(name, defaultText, help, text -> parseBytes(text, minBytes, maxBytes));
  }

  /**
   * Declares a time above zero, such as {@code 500ms}, {@code 30s}, {@code 1.5m} or {@code 2h}. The
   * value {@code never} gives the duration of {@link java.time.temporal.ChronoUnit#FOREVER}, which
   * is too long for {@link Duration#toNanos}.
   */
  public static Setting<Duration> ofDuration(String name, String defaultText, String help) {
    return of(name, defaultText, help, Times::parse);
  }

  /**
   * Returns this setting as one that all ranks must give the same value, or start-up fails. Values
   * are compared by {@code toString()}, which must be the same in every JVM.
   */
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

  private static boolean parseBoolean(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "yes", "y", "true", "on", "1" -> true;
      case "no", "n", "false", "off", "0" -> false;
      default -> throw new IllegalArgumentException("expected yes or no");
    };
  }

  private static long parseBytes(String text, long minBytes, long maxBytes) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    int end = 0;
    while (end < plain.length() && "0123456789.".indexOf(plain.charAt(end)) >= 0) {
      end++;
    }
    String number = plain.substring(0, end);
    long unitBytes =
        switch (plain.substring(end).strip()) {
          case "", "b" -> 1;
          case "k", "kb", "kib" -> 1L << 10;
          case "m", "mb", "mib" -> 1L << 20;
          case "g", "gb", "gib" -> 1L << 30;
          case "t", "tb", "tib" -> 1L << 40;
          default -> throw badSize(minBytes, maxBytes);
        };
    long bytes;
    try {
      // A point without a unit is refused: 64.000 may well mean 64,000.
      bytes =
          number.indexOf('.') < 0 || unitBytes == 1
              ? Math.multiplyExact(Long.parseLong(number), unitBytes)
              : new BigDecimal(number).multiply(BigDecimal.valueOf(unitBytes)).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw badSize(minBytes, maxBytes);
    }
    if (bytes < minBytes || bytes > maxBytes) {
      throw badSize(minBytes, maxBytes);
    }
    return bytes;
  }

  private static IllegalArgumentException badSize(long minBytes, long maxBytes) {
    String limit = maxBytes == Long.MAX_VALUE ? " up" : " to " + maxBytes;
    return new IllegalArgumentException(
        "expected a whole number of bytes from "
            + minBytes
            + limit
            + ", with an optional unit k, m, g or t");
  }
}
