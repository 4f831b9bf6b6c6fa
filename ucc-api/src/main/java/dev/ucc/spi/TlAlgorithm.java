package dev.ucc.spi;

import dev.ucc.CollectiveKind;
import java.util.Optional;

/** Describes one way to run one collective. Its answers must be the same on every rank. */
public interface TlAlgorithm {
  /** Returns the name that follows {@code @} in a {@code TUNE} setting, in lower case. */
  String name();

  /** Returns the collective that it runs. */
  CollectiveKind kind();

  /** Returns whether it combines in rank order, which an operator that does not commute needs. */
  default boolean keepsRankOrder() {
    return false;
  }

  /** Returns whether a device runs it, through {@link TlTeam#launch} in place of a task. */
  default boolean launches() {
    return false;
  }

  /** Returns why it cannot run such a call, even if forced. */
  default Optional<String> refusal(CallShape call) {
    return Optional.empty();
  }

  /** Returns whether it is a good choice for such a call when nothing is tuned. */
  default boolean suits(CallShape call) {
    return true;
  }
}
