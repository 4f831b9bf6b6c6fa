package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.StateVersion;
import java.io.IOException;

/** Where a lighthouse keeps its job's past. One thread at a time may call it. */
abstract class Journal {
  /** How much of the past a starting lighthouse can be sure of. */
  enum Certainty {
    /** All of it. */
    EXACT,
    /** All but the last quorum's commits, which a restart of the host may have lost. */
    LAST_QUORUM,
    /** Nothing: an earlier lighthouse may have served this job, and left no record here. */
    NONE
  }

  /** Returns a journal that keeps nothing. */
  static Journal none(Certainty certainty) {
    return new Journal() {
      @Override
      JobRecord past() {
        return JobRecord.NONE;
      }

      @Override
      Certainty certainty() {
        return certainty;
      }

      @Override
      void write(JobRecord past) {}

      @Override
      void commit(StateVersion result) {}

      @Override
      void clear() {}
    };
  }

  /** Returns the past that was found at the start. */
  abstract JobRecord past();

  abstract Certainty certainty();

  /** Replaces the record, in a way that outlasts a restart of the host. */
  abstract void write(JobRecord past) throws IOException;

  /** Notes a commit of the last written quorum, quickly, in a way that outlasts this process. */
  abstract void commit(StateVersion result) throws IOException;

  /** Removes the record of a job that is over. */
  abstract void clear() throws IOException;

  void close() {}
}
