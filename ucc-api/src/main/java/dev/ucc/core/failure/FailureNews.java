package dev.ucc.core.failure;

import dev.ucc.bootstrap.Message;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Members;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/** Hands a context's bad news to the detectors of its teams, those made later too. */
public final class FailureNews {
  private record Loss(String how, boolean confirmed) {}

  /** Bounds {@link #early}, where the failures of teams that are closed here also end up. */
  private static final int EARLY_KEPT = 256;

  private static final int CLOSED_KEPT = 16;

  private final JobStore store;
  private final SequencedMap<Long, FailureDetector> detectors = new LinkedHashMap<>();
  private final Map<Integer, Loss> losses = new LinkedHashMap<>();

  /** The failures of teams that a quicker member has already made, and this rank not yet. */
  private final SequencedMap<Long, Cause> early = new LinkedHashMap<>();

  /** The teams that closed last. A member that closes may still be waiting for their members. */
  private final SequencedMap<Long, Members> closed = new LinkedHashMap<>();

  public FailureNews(JobStore store) {
    this.store = store;
  }

  public void add(long team, FailureDetector detector) {
    detectors.put(team, detector);
    Cause known = early.remove(team);
    if (known != null) {
      detector.failSoon(known, true);
    }
    for (Map.Entry<Integer, Loss> loss : losses.entrySet()) {
      detector.lost(loss.getKey(), loss.getValue().how(), loss.getValue().confirmed());
    }
  }

  public void remove(Members team) {
    detectors.remove(team.id());
    closed.put(team.id(), team);
    if (closed.size() > CLOSED_KEPT) {
      closed.pollFirstEntry();
    }
  }

  /** Returns the open teams' detectors, newest first. */
  public Collection<FailureDetector> detectors() {
    return detectors.sequencedValues().reversed();
  }

  /** Takes the store's answer to an inquiry, or its word that a team has failed. */
  public void handle(Message message) {
    if (message instanceof Message.Findings findings) {
      FailureDetector detector = detectors.get(findings.team());
      if (detector != null) {
        detector.judge(findings);
      }
    } else if (message instanceof Message.Failed failed) {
      store.markTroubled();
      FailureDetector detector = detectors.get(failed.team());
      Members former = closed.get(failed.team());
      Cause cause = Cause.decode(failed.cause());
      if (detector != null) {
        detector.failSoon(cause, true);
      } else if (former != null) {
        cause.overdueRanks().forEach(rank -> store.markUnresponsive(former.worldRank(rank)));
      } else {
        early.put(failed.team(), cause);
        if (early.size() > EARLY_KEPT) {
          early.pollFirstEntry();
        }
      }
    }
  }

  /**
   * Fails the teams with a rank, or all of them for the store, which is rank -1.
   *
   * @param confirmed whether the store says so, and not just a link, which may echo another failure
   */
  public void lost(int rank, String how, boolean confirmed) {
    Loss known = losses.get(rank);
    if (known == null || (confirmed && !known.confirmed())) {
      losses.remove(rank);
      losses.put(rank, new Loss(how, confirmed));
      store.markUnresponsive(rank);
      store.markTroubled();
      for (FailureDetector detector : detectors()) {
        detector.lost(rank, how, confirmed);
      }
    }
  }
}
