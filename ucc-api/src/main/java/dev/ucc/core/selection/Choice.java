package dev.ucc.core.selection;

import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * What runs a call.
 *
 * @param transport null for {@code hier}, where the core routes each pair over its best link
 * @param algorithm the very object that the transport or the core listed
 * @param algorithmName what settings call it, which no other of the transport's for the collective
 *     is called
 * @param staged whether device memory is copied through the host for it
 */
public record Choice(
    @Nullable Transport transport, TlAlgorithm algorithm, String algorithmName, boolean staged) {
  /** Returns the transport's name, or {@code hier}. */
  public String transportName() {
    return transport == null ? Candidate.HIER : transport.name();
  }

  /** Returns the transport as users see it, such as {@code shm} or {@code staged-shm}. */
  public String way() {
    return way(transportName(), staged);
  }

  /** As {@link #way()}, for what carries a call without having been chosen. */
  public static String way(String carrier, boolean staged) {
    return staged ? "staged-".concat(carrier) : carrier;
  }

  @Override
  public String toString() {
    return way() + "/" + algorithmName;
  }
}
