package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.StateVersion;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds members whose programs hang. Such a member still sends heartbeats, so it shows by the time
 * for which the job has waited for it, or gone on without it, since it last asked or voted.
 */
final class HangDetector {
  private HangDetector() {}

  /** Counts the time since the last tick, and returns the members that have now used theirs up. */
  static List<MemberSession> count(
      Collection<MemberSession> seats,
      @Nullable Ballot ballot,
      StateVersion head,
      long elapsedNanos) {
    boolean open = ballot != null && ballot.isOpen();
    boolean jobWaits = false;
    boolean stepWaits = false;
    for (MemberSession seat : seats) {
      jobWaits |= seat.asking && !seat.cutOff && (!head.exists() || seat.state.equals(head));
      stepWaits |= open && seat.regular && (seat.blocked || !awaits(ballot, seat));
    }
    List<MemberSession> hung = new ArrayList<>();
    for (MemberSession seat : seats) {
      boolean late;
      if (open && seat.regular) {
        late = stepWaits && !seat.blocked && awaits(ballot, seat);
      } else {
        // One that has never asked may take its time, as to read its data.
        late = seat.serial > 0 && !seat.asking && (open || jobWaits);
      }
      seat.lateNanos += late ? elapsedNanos : 0;
      if (!seat.hung && seat.lateNanos >= seat.terms().timeoutNanos()) {
        seat.hung = true;
        hung.add(seat);
      }
    }
    return hung;
  }

  private static boolean awaits(@Nullable Ballot ballot, MemberSession seat) {
    return ballot != null && ballot.awaits(seat);
  }
}
