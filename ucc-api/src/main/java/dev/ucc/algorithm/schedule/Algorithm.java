package dev.ucc.algorithm.schedule;

import dev.ucc.CollectiveKind;
import dev.ucc.spi.TlAlgorithm;

/** A collective built from send, receive and reduce. It holds no state. */
public abstract class Algorithm implements TlAlgorithm {
  private final String name;
  private final CollectiveKind kind;

  public Algorithm(String name, CollectiveKind kind) {
    this.name = name;
    this.kind = kind;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final CollectiveKind kind() {
    return kind;
  }

  /**
   * Writes this rank's steps for the schedule's pass. Which messages there are, and their lengths,
   * must not depend on a local fact such as being in place.
   */
  public abstract void plan(Schedule s);
}
