package dev.ucc.spi;

/** The checked values of all settings, from code, system properties, environment and file. */
public interface Settings {
  /** Returns the value of a setting that the core or a transport has declared. */
  <T> T get(Setting<T> setting);
}
