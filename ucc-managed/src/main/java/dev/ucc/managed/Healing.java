package dev.ucc.managed;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.quorum.Quorum;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives and takes the user's state, and knows whether this member has the job's. */
final class Healing {
  private final StateSaver saver;
  private final StateLoader loader;
  private final Path folder;
  private final Referee referee;
  private @Nullable Spool received;
  private volatile boolean loaded;
  private volatile boolean upToDate;
  private volatile int ownFailures;

  Healing(StateSaver saver, StateLoader loader, Path folder, Referee referee) {
    this.saver = saver;
    this.loader = loader;
    this.folder = folder;
    this.referee = referee;
  }

  /** Returns whether the member had the job's state when it last heard of the job. */
  boolean isUpToDate() {
    return upToDate;
  }

  /** Returns how often this member's own disk or loader has failed since it last loaded. */
  int ownFailures() {
    return ownFailures;
  }

  /** Takes note of how a step has ended. */
  void ended(Quorum quorum, boolean committed) {
    upToDate = committed || (!quorum.initial() && (loaded || !quorum.healing()));
    loaded = false;
    if (upToDate) {
      ownFailures = 0;
    }
  }

  /** Does this member's part, as a donor or not. A state that it receives waits for a load. */
  void exchange(Quorum quorum, Team team) {
    List<Integer> donors = quorum.donors();
    int[] patients =
        IntStream.range(0, donors.size()).filter(i -> donors.get(i) == quorum.index()).toArray();
    if (quorum.healing()) {
      receive(team, quorum.donor());
    } else if (patients.length > 0) {
      try {
        StateStream.send(team, patients, saver);
      } catch (UccException e) {
        throw e;
      } catch (IOException | RuntimeException | Error e) {
        throw new UccException("healing: the save callback failed: " + e, e);
      }
    }
  }

  private void receive(Team team, int donor) {
    Spool spool = null;
    try {
      spool = Spool.in(folder);
      StateStream.receive(team, donor, spool);
      received = spool;
    } catch (IOException e) {
      throw ownFailure("cannot keep the state in " + folder, e);
    } finally {
      if (spool != null && received == null) {
        spool.close();
      }
    }
  }

  /** Loads the state that has been received, if any. */
  void load() {
    if (received == null) {
      return;
    }
    try (Spool spool = received) {
      received = null;
      InputStream in = spool.read();
      referee.loading();
      loader.load(in);
      referee.loaded();
      loaded = true;
      ownFailures = 0;
    } catch (IOException | RuntimeException | Error e) {
      throw ownFailure("the load callback failed", e);
    }
  }

  /** Drops a state that has been received but not loaded. */
  void discard() {
    Spool spool = received;
    received = null;
    if (spool != null) {
      spool.close();
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // One thread heals at a time.
  private UccException ownFailure(String what, Throwable cause) {
    ownFailures++;
    return new UccException("healing: " + what + ": " + cause, cause);
  }
}
