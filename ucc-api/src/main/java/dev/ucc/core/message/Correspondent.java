package dev.ucc.core.message;

import dev.ucc.core.link.Connection;
import dev.ucc.core.link.Note;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of messages to and from one member. */
final class Correspondent {
  final int rank;

  /** Notes that wait for the link to open. */
  final ArrayDeque<Note> queued = new ArrayDeque<>();

  /** Sends that wait for the receiver, by their number. */
  final Map<Long, Send> offered = new HashMap<>();

  @Nullable Connection connection;
  long sent;
  long arrived;

  /** The bytes that may still be sent without being asked for. */
  long credit;

  /** The member's credit that has been freed here but not yet returned. */
  long owed;

  Correspondent(int rank, long credit) {
    this.rank = rank;
    this.credit = credit;
  }
}
