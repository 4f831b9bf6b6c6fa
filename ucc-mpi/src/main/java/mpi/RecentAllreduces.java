package mpi;

import dev.ucc.Collective;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's last few allreduces, ready to run again. Solvers repeat them on the same
 * buffers, and checking and wrapping those anew would add a fifth to a small one. They are held
 * weakly, so that they keep no buffer alive. Any thread may use it: a race only costs a miss.
 */
final class RecentAllreduces {
  private static final int KEPT = 4;

  /** Only one miss in so many is kept, so that a program that never repeats pays little. */
  private static final int SAMPLE = 13;

  private static final class Entry extends WeakReference<Known> {
    Entry(Known known) {
      super(known);
    }
  }

  private record Known(
      Object sendbuf, Object recvbuf, int count, Datatype type, Op op, Collective collective) {}

  private final @Nullable Entry[] entries = new Entry[KEPT];
  private int misses;

  /** Returns the collective of these very arguments, or null. */
  @SuppressWarnings("ReferenceEquality") // NIO buffers are equal if their contents are.
  @Nullable Collective find(Object sendbuf, Object recvbuf, int count, Datatype type, Op op) {
    for (Entry entry : entries) {
      Known known = entry == null ? null : entry.get();
      if (known != null
          && known.sendbuf == sendbuf
          && known.recvbuf == recvbuf
          && known.count == count
          && known.type == type
          && known.op == op) {
        return type.isNull() || op.isNull() ? null : known.collective;
      }
    }
    return null;
  }

  /** Takes a collective that views the program's buffers themselves, and no copy of either. */
  void remember(
      Object sendbuf, Object recvbuf, int count, Datatype type, Op op, Collective collective) {
    int miss = misses;
    misses = (miss + 1) % (SAMPLE * KEPT);
    if (miss % SAMPLE == 0) {
      entries[miss / SAMPLE] = new Entry(new Known(sendbuf, recvbuf, count, type, op, collective));
    }
  }
}
