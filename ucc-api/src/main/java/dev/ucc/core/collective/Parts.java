package dev.ucc.core.collective;

import dev.ucc.Buffer;
import dev.ucc.CollectiveKind;
import dev.ucc.core.job.Checks;
import dev.ucc.digest.Digests;
import dev.ucc.jit.SegmentCopy;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The buffers that one call packs into its own at its turn, and unpacks at its end. */
final class Parts {
  final BufferSide[] sides;
  final boolean written;
  private final boolean read;

  Parts(CollectiveKind kind, List<Buffer> buffers, boolean read, boolean written) {
    this.read = read;
    this.written = written;
    sides = new BufferSide[buffers.size()];
    for (int i = 0; i < sides.length; i++) {
      sides[i] = new BufferSide("part");
      sides[i].bind(kind, CollectiveForm.ALLREDUCE.source, buffers.get(i), null, 1);
      if (written) {
        Checks.writable(kind, sides[i].memory);
      }
    }
  }

  /** Checks that this thread can use the parts now, and returns whether no other can. */
  boolean checkAccess(CollectiveKind kind, boolean posted) {
    boolean confined = false;
    for (BufferSide side : sides) {
      confined |= side.isNative && Checks.access(kind, side.memory, posted);
    }
    return confined;
  }

  void pack(MemorySegment whole) {
    long offset = 0;
    for (int i = 0; read && i < sides.length; i++) {
      SegmentCopy.copy(sides[i].memory, 0, whole, offset, sides[i].byteSize());
      offset += sides[i].byteSize();
    }
  }

  void unpack(MemorySegment whole) {
    long offset = 0;
    for (int i = 0; written && i < sides.length; i++) {
      SegmentCopy.copy(whole, offset, sides[i].memory, 0, sides[i].byteSize());
      offset += sides[i].byteSize();
    }
  }

  /** Returns whether a part shares memory with a buffer. */
  boolean overlap(BufferSide other) {
    for (BufferSide side : sides) {
      if (side.overlaps(other)) {
        return true;
      }
    }
    return false;
  }

  boolean use(MemorySegment.Scope scope) {
    for (BufferSide side : sides) {
      if (side.memory.scope().equals(scope)) {
        return true;
      }
    }
    return false;
  }

  /** Continues a digest with the parts' counts, on which the ranks must agree. */
  long digest(long start) {
    long digest = start;
    for (BufferSide side : sides) {
      digest = Digests.mix(digest + side.count + 1);
    }
    return digest;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder().append(sides.length).append(" parts of");
    for (int i = 0; i < Math.min(sides.length, 16); i++) {
      text.append(' ').append(sides[i].count);
    }
    return text.append(sides.length > 16 ? " ..." : "").toString();
  }
}
