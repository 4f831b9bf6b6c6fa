package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.StateVersion;
import java.io.IOException;
import java.util.function.BooleanSupplier;

/** A journal that outlasts its lighthouse, and loses what is not synced when the host restarts. */
final class SimulatedJournal extends Journal {
  private JobRecord synced = JobRecord.NONE;
  private StateVersion unsynced;
  private Certainty certainty = Certainty.NONE;
  BooleanSupplier fails = () -> false;

  void restartHost() {
    unsynced = null;
    certainty = certainty == Certainty.NONE ? certainty : Certainty.LAST_QUORUM;
  }

  @Override
  JobRecord past() {
    return unsynced == null ? synced : synced.committed(unsynced);
  }

  @Override
  Certainty certainty() {
    return certainty;
  }

  @Override
  void write(JobRecord past) throws IOException {
    check();
    synced = past;
    unsynced = null;
    certainty = Certainty.EXACT;
  }

  @Override
  void commit(StateVersion result) throws IOException {
    check();
    unsynced = result;
  }

  private void check() throws IOException {
    if (fails.getAsBoolean()) {
      throw new IOException("the disk is full");
    }
  }

  @Override
  void clear() {
    throw new AssertionError("the simulated job never finishes");
  }
}
