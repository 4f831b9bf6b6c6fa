package dev.ucc.spi;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** What the core tells a transport about one team. */
public interface TlTeamEnvironment {
  /** Returns a number that the members share and no other team of the job has. */
  long id();

  /** Returns this rank in the team. */
  int rank();

  /** Returns the number of members. */
  int size();

  /** Returns a member's rank in the context's world, as {@link TlEnvironment} numbers it. */
  int worldRank(int rank);

  /** Returns false if init follows creation at once, on the strength of {@code LAZY_INIT=no}. */
  boolean isLazy();

  /** During a step of {@link TlTeam#init}, returns the device of the call that waits for it. */
  Optional<DeviceCall> device();

  /**
   * During {@link TlTeam#init}, gathers a small value from every member, in rank order. All members
   * make the same number of exchanges, one at a time. Poll the result; if another member's init
   * fails, the core ends this one's too.
   */
  CompletableFuture<List<byte[]>> exchange(byte[] value);
}
