package dev.ucc.mpi.core;

import org.jspecify.annotations.Nullable;

/** What each API's request extends. {@link Requests} waits for it. */
public abstract class MpiRequest {
  /** The running call, and null if this request is null or inactive. */
  volatile @Nullable PostedCall flight;

  /** What a persistent request starts, until it is freed. */
  volatile @Nullable RepeatableCall transfer;

  protected MpiRequest(@Nullable PostedCall flight, @Nullable RepeatableCall transfer) {
    this.flight = flight;
    this.transfer = transfer;
  }
}
