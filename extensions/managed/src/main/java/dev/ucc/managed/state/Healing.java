package dev.ucc.managed.state;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.member.Futures;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Quorum;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives and takes the user's state, and knows whether this member has the job's. */
public final class Healing {
  private final StateCallbacks state;
  private final Path folder;
  private final QuorumService referee;
  private @Nullable ReceivedState received;
  private volatile boolean loaded;
  private volatile boolean upToDate;
  private volatile int ownFailures;

  public Healing(StateCallbacks state, Path folder, QuorumService referee) {
    this.state = state;
    this.folder = folder;
    this.referee = referee;
  }

  /** Returns whether the member had the job's state when it last heard of the job. */
  public boolean isUpToDate() {
    return upToDate && referee.state().step() >= 0;
  }

  /** Says that the job's state is lost. */
  public void outdated() {
    upToDate = false;
  }

  /** Returns how often this member's own disk or loader has failed since it last loaded. */
  public int ownFailures() {
    return ownFailures;
  }

  /** Takes note of how a step has ended. */
  public void ended(Quorum quorum, boolean committed) {
    upToDate = committed || (!quorum.initial() && (loaded || !quorum.healing()));
    loaded = false;
    if (upToDate) {
      ownFailures = 0;
    }
  }

  /**
   * Does this member's part, as a donor or not, and returns once the holders of the state have
   * found it the same. A state that it receives waits for a load.
   */
  public void exchange(Quorum quorum, Team team) {
    boolean sound = false;
    try {
      if (quorum.healing()) {
        receive(team, quorum.donor());
      } else {
        give(quorum, team);
      }
      team.barrier();
      sound = true;
    } finally {
      if (!sound) {
        discard();
      }
    }
  }

  private void give(Quorum quorum, Team team) {
    List<Integer> donors = quorum.donors();
    int[] receivers =
        IntStream.range(0, donors.size()).filter(i -> donors.get(i) == quorum.index()).toArray();
    boolean compares = !quorum.initial() && quorum.participants() > 1;
    long digest = 0;
    try {
      if (receivers.length > 0) {
        digest = StateStream.send(team, receivers, state.saver());
      } else if (compares) {
        digest = state.digest();
      }
    } catch (UccException e) {
      throw e;
    } catch (IOException | RuntimeException | Error e) {
      throw new UccException("healing: the save callback failed: " + e, e);
    }
    if (compares) {
      Agreement agreement =
          Futures.get(referee.compare(state.compared() ? digest : 0, false), "the others' digests");
      if (agreement != Agreement.SAME) {
        // This member's veto may reach the others before the lighthouse's own words do.
        throw new UccException(
            "healing: "
                + (agreement == Agreement.OUTDATED
                    ? "the job has gone on to another state"
                    : referee.lastDrift()));
      }
    }
  }

  private void receive(Team team, int donor) {
    ReceivedState spool = null;
    try {
      spool = ReceivedState.in(folder);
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
  public void load() {
    if (received == null) {
      return;
    }
    try (ReceivedState spool = received) {
      received = null;
      InputStream in = spool.read();
      referee.loading();
      state.loader().load(in);
      referee.loaded();
      loaded = true;
      ownFailures = 0;
    } catch (IOException | RuntimeException | Error e) {
      throw ownFailure("the load callback failed", e);
    }
  }

  /** Drops a state that has been received but not loaded. */
  public void discard() {
    ReceivedState spool = received;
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
