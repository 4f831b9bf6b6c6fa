package dev.ucc.core.team;

import dev.ucc.UccException;
import dev.ucc.core.collective.PendingCalls;
import dev.ucc.core.failure.Cause;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.PendingMessages;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;

/** Closes a team: lets posted work finish while it moves, fails the rest, and releases all. */
public final class TeamCloser {
  /** How long closing waits without seeing progress. */
  public static final long LINGER_NANOS = 2_000_000_000L;

  /** For how many spells of lingering the opening of a link counts as progress. */
  private static final int OPENING_SPELLS = 5;

  private final Members members;
  private final Engine engine;
  private final LinkTable network;
  private final PendingCalls calls;
  private final PendingMessages messages;
  private final FailureDetector detector;
  private final Runnable release;
  private boolean begun;
  private boolean ended;

  TeamCloser(
      Members members,
      Engine engine,
      LinkTable network,
      PendingCalls calls,
      PendingMessages messages,
      FailureDetector detector,
      Runnable release) {
    this.members = members;
    this.engine = engine;
    this.network = network;
    this.calls = calls;
    this.messages = messages;
    this.detector = detector;
    this.release = release;
  }

  boolean hasEnded() {
    return ended;
  }

  void run() {
    if (begun) {
      engine.await(() -> ended, Engine.FOREVER);
      return;
    }
    begun = true;
    try {
      detector.markClosed();
      engine.catchUp();
      linger();
      failUnfinished();
      release.run();
    } finally {
      ended = true;
    }
  }

  private boolean owesNothing() {
    return calls.running() == null && !messages.hasSends();
  }

  private void linger() {
    long before = 0;
    // Closing from another thread is how a blocked call is ended, so that must not linger.
    for (int spells = 0;
        !owesNothing() && !calls.isAwaited() && !messages.isSendAwaited();
        spells++) {
      long now = calls.activity() + messages.sendActivity();
      if (spells > 0 && now == before && (!network.isOpening() || spells >= OPENING_SPELLS)) {
        return;
      }
      before = now;
      engine.await(this::owesNothing, LINGER_NANOS);
    }
  }

  private void failUnfinished() {
    Operation owed = calls.running() != null ? calls.running() : messages.owed();
    if (owed != null) {
      int rank = members.rank();
      detector.fail(
          Cause.of(Cause.Kind.OTHER, "the team was closed before the call was complete"),
          Cause.peer(rank, members.describe(rank) + " closed the team during " + owed.describe()),
          null);
    } else if (!messages.isEmpty()) {
      messages.failAll(
          receive ->
              new UccException(receive.describe() + ": the team was closed before a message came"));
    }
  }
}
