package dev.ucc.core.selection;

import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.Encryption;
import dev.ucc.spi.Transport;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which pairs of ranks the settings let each transport join. It is the same on all ranks. */
public final class Reach {
  private static final String UNLESS_NAMED = " unless UCC_TLS names it";

  private final Map<String, DefaultUse> uses = new HashMap<>();
  private final Encryption encryption;

  Reach(List<Transport> found, AllowedTransports allowed, Encryption encryption) {
    this.encryption = encryption;
    for (Transport transport : found) {
      boolean requested = allowed.requested().contains(transport.name());
      uses.put(transport.name(), requested ? DefaultUse.EVERYWHERE : transport.defaultUse());
    }
  }

  /** Returns why a transport does not join ranks on one host, or on different ones. */
  public Optional<String> obstacle(Transport transport, boolean betweenHosts) {
    if (!betweenHosts) {
      return uses.get(transport.name()) == DefaultUse.EVERYWHERE
          ? Optional.empty()
          : Optional.of("it is not used within a host" + UNLESS_NAMED);
    } else if (!transport.crossesHosts()) {
      return Optional.of("it does not cross hosts");
    }
    return encryption == Encryption.YES && !transport.encrypts()
        ? Optional.of("it cannot encrypt, so UCC_ENCRYPT=yes keeps it from crossing hosts")
        : Optional.empty();
  }

  /** Returns why this host alone does without a transport. */
  Optional<String> obstacleHere(Transport transport) {
    return uses.get(transport.name()) == DefaultUse.NOWHERE
        ? Optional.of("this host lacks its hardware, so it is not used" + UNLESS_NAMED)
        : Optional.empty();
  }
}
