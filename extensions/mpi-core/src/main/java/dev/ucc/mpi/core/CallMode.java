package dev.ucc.mpi.core;

import dev.ucc.Collective;
import org.jspecify.annotations.Nullable;

/** How a collective runs. Each is described once, and its two public forms differ only in this. */
public enum CallMode {
  BLOCKING,
  POSTED;

  /** Runs or starts a collective that fills all of a region, if it fills one on this rank. */
  @Nullable PostedCall launch(
      MpiCommunicator<?> comm, Collective collective, @Nullable Region filled) {
    return launch(comm, collective, filled, filled == null ? 0 : filled.buffer().byteSize());
  }

  /** Runs or starts a collective that fills the first bytes of a region. */
  @Nullable PostedCall launch(
      MpiCommunicator<?> comm, Collective collective, @Nullable Region filled, long bytes) {
    CommTeam traffic = comm.traffic();
    if (this == POSTED) {
      return PostedCall.of(comm, traffic, traffic.team().post(collective), filled, bytes);
    }
    traffic.team().run(collective);
    if (filled != null) {
      filled.unpack(bytes);
    }
    return null;
  }
}
