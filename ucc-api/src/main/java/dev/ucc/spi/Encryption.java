package dev.ucc.spi;

import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.Locale;

/** The value of {@code UCC_ENCRYPT}: which of a job's connections are encrypted. */
public enum Encryption {
  /** Those that leave their host. */
  AUTO,

  /** All. A transport that cannot {@linkplain Transport#encrypts encrypt} stays within a host. */
  YES,

  /** None. */
  NO;

  /** Returns whether a connection from this process to an address must be encrypted. */
  public boolean covers(InetAddress address) throws IOException {
    return this == AUTO
        ? !address.isLoopbackAddress() && NetworkInterface.getByInetAddress(address) == null
        : this == YES;
  }

  /** Returns the value as users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
