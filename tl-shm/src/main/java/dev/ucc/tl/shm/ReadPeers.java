package dev.ucc.tl.shm;

import dev.ucc.spi.Setting;
import java.util.Locale;

/** When members read each other's buffers with {@code process_vm_readv}. */
enum ReadPeers {
  NO,
  YES,
  AUTO;

  static ReadPeers parse(String text) {
    try {
      return text.strip().equalsIgnoreCase("auto")
          ? AUTO
          : Setting.ofBoolean("", "", "").parse(text) ? YES : NO;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("expected auto, yes or no", e);
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
