package dev.ucc.config;

import dev.ucc.ConfigException;
import dev.ucc.spi.Setting;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One value as it was given.
 *
 * @param name the setting's name as an environment variable, however it was written
 * @param source where it was given, in words that can follow "from"
 * @param section the file's section that it stands in, if any
 */
record Assignment(String name, String text, String source, @Nullable Section section) {
  /** Turns {@code ucc.tl.tcp.lazy-init} and the like into {@code UCC_TL_TCP_LAZY_INIT}. */
  static String canonicalName(String written) {
    return written.strip().toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  /** Reads the value. An empty one stands for the default. */
  <T> T parse(Setting<T> setting) {
    try {
      return setting.parse(text.isEmpty() ? setting.defaultText() : text);
    } catch (IllegalArgumentException e) {
      throw new ConfigException(this + " is not valid: " + e.getMessage(), e);
    }
  }

  /** Returns the text for people to see. */
  String shownText() {
    return name.equals(CoreSettings.SECRET.name()) && !text.isEmpty() ? "(hidden)" : text;
  }

  @Override
  public String toString() {
    return name + "=\"" + shownText() + "\" (from " + source + ")";
  }
}
