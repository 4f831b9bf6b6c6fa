package dev.ucc.core.collective;

import dev.ucc.CollectiveKind;
import dev.ucc.core.job.Checks;
import dev.ucc.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells a call that is in place from one whose memory overlaps by mistake. */
final class Overlap {
  private record Span(long start, long end, boolean written) {}

  private Overlap() {}

  /** Returns whether the call is in place, and throws if its buffers overlap in any other way. */
  @SuppressWarnings({
    "ReferenceEquality",
    "MemorySegmentReferenceEquality"
  }) // One segment on both sides is the common way to say so.
  @NotInlined
  static boolean inPlace(
      CollectiveKind kind,
      CollectiveForm form,
      BufferSide source,
      BufferSide destination,
      int rank,
      int size) {
    MemorySegment from = source.memory;
    MemorySegment to = destination.memory;
    if (destination.isVariable()
        && !isAscending(destination, size)
        && collides(spans(destination, size, true, new ArrayList<>()))) {
      throw Checks.bad(kind, "the destination's blocks overlap each other; they must be apart");
    }
    if (source.isOnDevice()
        ? !Checks.overlap(source.range(), destination.range())
        : from == to ? from.byteSize() == 0 : from.asOverlappingSlice(to).isEmpty()) {
      return false;
    }
    long shift = destination.address() - source.address();
    if (isAllowed(form, source, destination, shift, rank, size)) {
      return true;
    }
    if (!collides(spans(destination, size, true, spans(source, size, false, new ArrayList<>())))) {
      return false;
    }
    throw Checks.bad(
        kind,
        "the source and the destination overlap, starting %d bytes apart; they must be separate, or %s"
            .formatted(Math.abs(shift), allowed(form)));
  }

  /** Returns whether one of two calls writes memory that the other uses. */
  static boolean conflict(Arguments one, Arguments other) {
    return writesTo(one, other)
        || writesTo(other, one)
        || conflictsWithParts(one.parts, other)
        || conflictsWithParts(other.parts, one);
  }

  private static boolean conflictsWithParts(@Nullable Parts parts, Arguments other) {
    if (parts == null) {
      return false;
    }
    Parts theirs = other.parts;
    if (theirs != null && (parts.written || theirs.written)) {
      for (BufferSide side : theirs.sides) {
        if (parts.overlap(side)) {
          return true;
        }
      }
    }
    return parts.overlap(other.written()) || (parts.written && parts.overlap(other.source));
  }

  private static boolean writesTo(Arguments writer, Arguments user) {
    return shareBytes(writer.written(), writer, user.source, user)
        || shareBytes(writer.written(), writer, user.destination, user);
  }

  private static boolean shareBytes(
      BufferSide written, Arguments writer, BufferSide used, Arguments user) {
    return written.overlaps(used)
        && collides(
            spans(
                written,
                writer.teamSize(),
                true,
                spans(used, user.teamSize(), false, new ArrayList<>())));
  }

  private static boolean isAllowed(
      CollectiveForm form,
      BufferSide source,
      BufferSide destination,
      long shift,
      int rank,
      int size) {
    if (form == CollectiveForm.ALLTOALLV) {
      for (int peer = 0; peer < size; peer++) {
        if (source.bytes(peer) != destination.bytes(peer)
            || (source.bytes(peer) > 0
                && source.offset(peer) != shift + destination.offset(peer))) {
          return false;
        }
      }
      return true;
    }
    boolean ownBlocksCoincide = source.offset(rank) == shift + destination.offset(rank);
    if (form == CollectiveForm.REDUCE_SCATTERV || form == CollectiveForm.REDUCE_SCATTER) {
      return ownBlocksCoincide
          ? isAscending(source, size) || !collides(spans(source, size, true, new ArrayList<>()))
          : shift == 0 && isPacked(source, size);
    }
    return ownBlocksCoincide;
  }

  private static String allowed(CollectiveForm form) {
    return switch (form) {
      case ALLGATHER, ALLGATHERV, GATHER, GATHERV ->
          "the source must be this rank's block of the destination";
      case SCATTER, SCATTERV -> "the destination must be this rank's block of the source";
      case REDUCE_SCATTER, REDUCE_SCATTERV ->
          "the destination must be this rank's block of the source, or a packed source's start";
      case ALLTOALLV -> "have the same blocks";
      default -> "be the same range";
    };
  }

  private static boolean isAscending(BufferSide region, int size) {
    long end = 0;
    for (int rank = 0; region.isVariable() && rank < size; rank++) {
      if (region.bytes(rank) > 0) {
        if (region.offset(rank) < end) {
          return false;
        }
        end = region.offset(rank) + region.bytes(rank);
      }
    }
    return true;
  }

  private static boolean isPacked(BufferSide region, int size) {
    long end = 0;
    for (int rank = 0; region.isVariable() && rank < size; rank++) {
      if (region.bytes(rank) > 0 && region.offset(rank) != end) {
        return false;
      }
      end += region.bytes(rank);
    }
    return true;
  }

  private static List<Span> spans(BufferSide region, int size, boolean written, List<Span> spans) {
    for (int rank = 0; rank < (region.isDivided() ? size : 1); rank++) {
      long start = region.address() + region.offset(rank);
      if (region.bytes(rank) > 0) {
        spans.add(new Span(start, start + region.bytes(rank), written));
      }
    }
    return spans;
  }

  /** Returns whether a span that is written overlaps any other. */
  private static boolean collides(List<Span> spans) {
    spans.sort(Comparator.comparingLong(Span::start));
    long end = Long.MIN_VALUE;
    long writtenEnd = Long.MIN_VALUE;
    for (Span span : spans) {
      if (span.start() < (span.written() ? end : writtenEnd)) {
        return true;
      }
      end = Math.max(end, span.end());
      writtenEnd = span.written() ? span.end() : writtenEnd;
    }
    return false;
  }
}
