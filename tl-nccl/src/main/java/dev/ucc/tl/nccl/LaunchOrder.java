package dev.ucc.tl.nccl;

import dev.ucc.spi.TlTeam;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The order in which one rank's calls were posted on a device, across its teams. NCCL can deadlock
 * unless the calls of its communicators reach each device in the same order. Thread-safe.
 */
final class LaunchOrder {
  /**
   * How long a call waits for those of other threads. Threads that race post in another order on
   * each rank, and would wait for each other for ever wherever NCCL has yet to connect.
   */
  private static final Duration OTHER_THREADS = Duration.ofSeconds(5);

  private static final Duration WARNING = Duration.ofSeconds(30);

  private final int device;
  private final Set<Turn> open = new LinkedHashSet<>();

  LaunchOrder(int device) {
    this.device = device;
  }

  /** Returns the last place, for a call that the current thread posts. */
  synchronized Turn reserve(TlTeam team) {
    Turn turn = new Turn(team);
    open.add(turn);
    return turn;
  }

  /** Ends the turns of a team that will launch no more. */
  synchronized void endAll(TlTeam team) {
    open.removeIf(turn -> turn.team.equals(team));
  }

  /** One call's place. */
  final class Turn {
    private final TlTeam team;
    private final long poster = Thread.currentThread().threadId();
    private boolean waiting;
    private long waitingSinceNanos;
    private boolean warned;

    private Turn(TlTeam team) {
      this.team = team;
    }

    /** Returns whether the calls before it have been launched. */
    boolean hasCome() {
      synchronized (LaunchOrder.this) {
        for (Turn earlier : open) {
          if (earlier.equals(this)) {
            break;
          } else if (earlier.poster == poster || !hasWaited(OTHER_THREADS)) {
            warnIfLate();
            return false;
          }
        }
        return true;
      }
    }

    private boolean hasWaited(Duration time) {
      long now = System.nanoTime();
      waitingSinceNanos = waiting ? waitingSinceNanos : now;
      waiting = true;
      return now - waitingSinceNanos >= time.toNanos();
    }

    private void warnIfLate() {
      if (!warned && hasWaited(WARNING)) {
        warned = true;
        Warnings.warn(
            "a call on device %d has waited %d s for NCCL to take another team's call, which was posted before it; all ranks must post their teams' calls in one order"
                .formatted(device, WARNING.toSeconds()));
      }
    }

    /** Lets the next call go. It may be repeated. */
    void end() {
      synchronized (LaunchOrder.this) {
        open.remove(this);
      }
    }
  }
}
