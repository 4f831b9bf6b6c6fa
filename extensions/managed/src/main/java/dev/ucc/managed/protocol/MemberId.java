package dev.ucc.managed.protocol;

import java.util.Collection;
import java.util.stream.Collectors;

/**
 * One life of a member.
 *
 * @param incarnation a positive random number that tells a restarted process from its old self
 */
public record MemberId(String name, long incarnation) {
  private static final int MAX_NAMES_SHOWN = 8;

  /** Lists members for a message. */
  public static String names(Collection<MemberId> peers) {
    String shown =
        peers.stream()
            .map(MemberId::name)
            .sorted()
            .limit(MAX_NAMES_SHOWN)
            .collect(Collectors.joining(", "));
    int rest = peers.size() - MAX_NAMES_SHOWN;
    return rest > 0 ? shown + " and " + rest + " more" : shown;
  }
}
