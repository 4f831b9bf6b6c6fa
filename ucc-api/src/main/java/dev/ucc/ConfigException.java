package dev.ucc;

import org.jspecify.annotations.Nullable;

/** A setting is wrong, or differs between ranks that must agree on it. */
public class ConfigException extends UccException {
  private static final long serialVersionUID = 1L;

  /** Creates an exception with no cause. */
  public ConfigException(String message) {
    super(message);
  }

  /** Creates an exception with a cause. */
  public ConfigException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
