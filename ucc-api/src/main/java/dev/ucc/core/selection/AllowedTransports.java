package dev.ucc.core.selection;

import dev.ucc.config.TransportFilter;
import dev.ucc.spi.DefaultUse;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@code UCC_TLS} comes to. Ranks compare this, and so also learn when one of them lacks a
 * transport's jar.
 *
 * @param names all that it allows
 * @param requested those that it names, and that are thereby used beyond their {@link DefaultUse}
 */
record AllowedTransports(List<String> names, List<String> requested) {
  static AllowedTransports of(TransportFilter filter, List<Transport> found) {
    List<String> known = new ArrayList<>();
    List<String> requested = new ArrayList<>();
    for (Transport transport : found) {
      known.add(transport.name());
      if (!filter.negated()
          && filter.names().contains(transport.name())
          && transport.defaultUse() != DefaultUse.EVERYWHERE) {
        requested.add(transport.name());
      }
    }
    return new AllowedTransports(filter.apply(known), requested);
  }

  @Override
  public String toString() {
    String all = String.join(",", names);
    return requested.isEmpty() ? all : all + ", naming " + String.join(",", requested);
  }
}
