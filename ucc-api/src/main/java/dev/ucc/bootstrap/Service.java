package dev.ucc.bootstrap;

import java.util.Locale;

/** What a {@link FrameServer} serves. Its greeting says which, so none is taken for another. */
public enum Service {
  STORE(0x55434353), // "UCCS"
  LOBBY(0x5543434d), // "UCCM"
  LIGHTHOUSE(0x5543434c); // "UCCL"

  final int magic;

  Service(int magic) {
    this.magic = magic;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
