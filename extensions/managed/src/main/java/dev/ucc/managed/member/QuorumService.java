package dev.ucc.managed.member;

import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.Decision;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.StateVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Says who takes a step, and whether it commits. A step is {@link #ask}, for a new quorum id any
 * {@link #allgather}, on a healing member {@link #loading} and {@link #loaded}, and then {@link
 * #vote}. The referee counts the steps itself. No call but {@link #leave} and {@link #drop} blocks.
 * Every future ends within about the timeout, and fails only with a {@code UccException} that says
 * what was waited for. Thread-safe.
 */
public interface QuorumService {
  /** Why a member cannot simply ask again. */
  enum Standing {
    /** It can. */
    ACTIVE,
    /** It must load its newest checkpoint, and call {@link #rewound}. */
    MUST_REWIND,
    /** The others have finished the job. */
    FINISHED,
    /** It has ended for good, and every ask fails with the cause. */
    FAILED
  }

  /**
   * Asks for the next step's quorum; this outlasts a restart of the lighthouse. A step that the
   * member has not voted on counts as a no.
   */
  CompletableFuture<Quorum> ask();

  /** Fails an ask that has no answer yet. */
  void withdraw(String reason);

  /**
   * Gives each member of the quorum every member's value, of at most 64 KiB, in the order of index.
   * Call it between ask and vote, one at a time. It fails as soon as the quorum is broken.
   */
  CompletableFuture<List<byte[]>> allgather(long quorumId, byte[] value);

  /**
   * Compares a digest of this member's state with those of the others that hold its version. Within
   * a step it fails as soon as the quorum is broken. Between steps it never fails.
   *
   * @param digest 0 to abstain
   * @param closing whether the program may have left its loop in the middle of an update
   */
  CompletableFuture<Agreement> compare(long digest, boolean closing);

  /** Says that the member's state is about to be overwritten, and is worthless until loaded. */
  void loading();

  /**
   * Says that the member now holds its donor's state, as of the last quorum that it was given. It
   * then participates in the next quorum even if this step fails.
   */
  void loaded();

  /** Says that the member holds the checkpoint of a step or, with -1, what it held before. */
  void rewound(long step);

  /**
   * Votes yes. The step commits if all members do, with the same digest of their calls or with 0.
   *
   * <p>If it commits, the caller must apply the step before it asks again. If others do not vote in
   * time, the step is aborted. The future fails only if no lighthouse can tell the outcome in time,
   * or this member was refused. Without an open step, as after a failed ask or a break, the answer
   * is no at once.
   */
  CompletableFuture<Decision> vote(long calls);

  /**
   * Votes no, which breaks the quorum for all at once, so the step is sure not to commit. Call it
   * as soon as an error is known. It does nothing without an open step, or after a vote.
   *
   * @param suspect the index of a member that could not be reached, or -1
   */
  void veto(String reason, int suspect);

  /** Says which members of a quorum a probe has not heard from. */
  void unheard(long quorumId, List<Integer> indices);

  /** Returns the version of this member's state, whose step is -1 if it has none. */
  StateVersion state();

  Standing standing();

  /** Returns whose state differed in the last comparison, or an empty text. */
  String lastDrift();

  /** Returns why the member has ended, or an empty text. */
  String whyEnded();

  /** Returns how long a peer may be silent before it counts as lost. */
  Duration heartbeatTimeout();

  /**
   * Leaves. Steps that have been decided stand; an open one is aborted.
   *
   * @param finished whether the program wants no more steps
   */
  void leave(boolean finished);

  /** Ends without a word, as a killed process does. */
  void drop();
}
