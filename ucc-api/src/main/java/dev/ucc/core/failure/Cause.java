package dev.ucc.core.failure;

import dev.ucc.CollectiveMismatchException;
import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import dev.ucc.TeamAbortedException;
import dev.ucc.UccException;
import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a team has failed, in words that hold on every member.
 *
 * @param ranks the team's ranks that are to blame
 * @param fromCall the first call that cannot complete; earlier ones still may, on slower members
 * @param reasonStart where in the message the reason given to {@code abort} starts, or -1
 * @param witness the other member whose own wait the message tells of, with its call; else empty
 * @param witnessCall the number of that call, or 0 if it is a message
 */
public record Cause(
    Kind kind,
    String message,
    List<Integer> ranks,
    long fromCall,
    int reasonStart,
    String witness,
    long witnessCall) {
  private static final int MAX_MESSAGE_CHARS = 16_000;

  /** Decides the type of the exception. */
  public enum Kind {
    PEER,
    TIMEOUT,
    MISMATCH,
    ABORT,
    OTHER
  }

  public Cause(Kind kind, String message, List<Integer> ranks, long fromCall) {
    this(kind, message, ranks, fromCall, -1, "", 0);
  }

  public static Cause peer(int rank, String message) {
    return new Cause(Kind.PEER, message, List.of(rank), 0);
  }

  public static Cause abort(int rank, String message) {
    return new Cause(Kind.ABORT, message, List.of(rank), 0);
  }

  /** As {@link #abort(int, String)}, for a user's reason, which ends the message. */
  public static Cause abort(int rank, String lead, String reason) {
    return new Cause(Kind.ABORT, lead + reason, List.of(rank), 0, lead.length(), "", 0);
  }

  public static Cause of(Kind kind, String message) {
    return new Cause(kind, message, List.of(), 0);
  }

  /** Returns the team's ranks that have caused a timeout, if this is one. */
  List<Integer> overdueRanks() {
    return kind == Kind.TIMEOUT ? ranks : List.of();
  }

  public Cause from(long call) {
    return new Cause(kind, message, ranks, call, reasonStart, witness, witnessCall);
  }

  /** Returns the cause as other members hear it. */
  Cause witnessedBy(String member, long call) {
    return new Cause(kind, message, ranks, fromCall, reasonStart, member, call);
  }

  /** Returns whether it tells of another wait than that for the collective of this number, or 0. */
  boolean isOfAnotherWait(long call) {
    return !witness.isEmpty() && (call == 0 || call != witnessCall);
  }

  /** Returns the cause with its witness named in the message. */
  Cause retold() {
    return new Cause(
        kind, "it cannot complete, since " + witness + ", " + message, ranks, fromCall);
  }

  /** Returns the exception for a call, such as {@code allreduce #41 on world}. */
  public UccException toException(String call, int ownRank, @Nullable Throwable origin) {
    String text = call + ": " + message;
    return switch (kind) {
      case PEER -> new PeerFailedException(text, ranks.getFirst());
      case TIMEOUT -> new CollectiveTimeoutException(text, ranks);
      case MISMATCH -> new CollectiveMismatchException(text);
      case ABORT ->
          new TeamAbortedException(
              text, ranks.getFirst(), ranks.getFirst() != ownRank, reason(), origin);
      case OTHER -> new UccException(text, origin);
    };
  }

  private @Nullable String reason() {
    return reasonStart < 0 ? null : message.substring(Math.min(reasonStart, message.length()));
  }

  public byte[] encode() {
    String text = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARS));
    return new WireWriter()
        .put(kind.name())
        .put(text)
        .putInts(ranks)
        .put(fromCall)
        .put(reasonStart)
        .put(witness)
        .put(witnessCall)
        .toBytes();
  }

  public static Cause decode(byte[] bytes) {
    WireReader in = new WireReader(bytes);
    return new Cause(
        Kind.valueOf(in.getString()),
        in.getString(),
        in.getInts(),
        in.getLong(),
        in.getInt(),
        in.getString(),
        in.getLong());
  }
}
