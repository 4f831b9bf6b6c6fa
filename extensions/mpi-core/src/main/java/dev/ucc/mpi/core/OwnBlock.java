package dev.ucc.mpi.core;

import dev.ucc.Buffer;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What the collectives share in finding and checking a rank's own block. */
final class OwnBlock {
  private OwnBlock() {}

  static boolean isInPlace(@Nullable Object buf) {
    return MpiCommunicator.IN_PLACE.equals(buf);
  }

  /** Returns a source's data, as they are now. */
  static Buffer packed(Region region) {
    region.pack();
    return region.buffer();
  }

  /** Returns the region of one block of {@code count} items for each rank. */
  static Region even(
      Team team, @Nullable Object buf, int count, @Nullable MpiType type, boolean written) {
    return Region.of(buf, total(team, count), type, written);
  }

  /** Returns the sum of a count for each rank, or the count itself if it is bad. */
  static long total(Team team, int count) {
    return count < 0 ? count : (long) count * team.size();
  }

  /** Returns this rank's block of an {@link #even} region. */
  static Buffer own(Team team, Region even) {
    long count = even.buffer().count() / team.size();
    return even.buffer().slice(team.rank() * count, count);
  }

  /** Returns what a rank gives to a gather, for its block of the region that it receives in. */
  static Buffer contribution(
      @Nullable Object buf, int count, @Nullable MpiType type, Region all, Buffer block) {
    if (isInPlace(buf)) {
      all.pack();
      return block;
    }
    return matching(packed(Region.of(buf, count, type, false)), block);
  }

  /** Checks that what a rank sends itself is what it receives, and returns it as that type. */
  static Buffer matching(Buffer sent, Buffer received) {
    if (sent.count() == 0 && received.count() == 0) {
      return sent.as(received.type());
    } else if (sent.count() == received.count() && sent.type().equals(received.type())) {
      return sent;
    }
    int countClass = sent.count() > received.count() ? MpiError.ERR_TRUNCATE : MpiError.ERR_COUNT;
    throw new MpiError(
        sent.type().equals(received.type()) ? countClass : MpiError.ERR_TYPE,
        "this rank sends %s but receives %s in its place; they must be the same"
            .formatted(sent, received));
  }

  static Buffer copyOf(Buffer data) {
    long[] room = new long[Math.toIntExact(Math.ceilDiv(data.byteSize(), Long.BYTES))];
    MemorySegment copy = MemorySegment.ofArray(room).asSlice(0, data.byteSize());
    return Buffer.of(copy.copyFrom(data.segment()), data.type());
  }
}
