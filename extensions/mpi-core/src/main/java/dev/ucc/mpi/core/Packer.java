package dev.ucc.mpi.core;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.ucc.mpi.core.TypeMap.Part;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one pass between a program's buffer and the same data packed. It copies whole runs, touches
 * no gap, and stops where the packed bytes end.
 */
final class Packer {
  private final MemorySegment spread;
  private final boolean @Nullable [] flags;
  private final MemorySegment packed;
  private final boolean packs;
  private long done;

  /** The program's buffer is {@code flags} if that is given, and else {@code spread}. */
  Packer(MemorySegment spread, boolean @Nullable [] flags, MemorySegment packed, boolean packs) {
    this.spread = spread;
    this.flags = flags;
    this.packed = packed;
    this.packs = packs;
  }

  void copy(List<Part> parts, long origin) {
    for (int i = 0; i < parts.size() && left() > 0; i++) {
      Part part = parts.get(i);
      TypeMap inner = part.inner();
      long start = origin + part.start();
      if (part.isOneRun()) {
        run(start + inner.first, Math.min(part.size(), left()));
      } else if (inner.oneRun) {
        runs(start + inner.first, part.count(), part.stride(), inner.size);
      } else {
        for (long item = 0; item < part.count() && left() > 0; item++) {
          copy(inner.parts, start + item * part.stride());
        }
      }
    }
  }

  private long left() {
    return packed.byteSize() - done;
  }

  private void runs(long start, long count, long stride, long bytes) {
    long whole = bytes == 0 ? count : Math.min(count, left() / bytes);
    if (flags != null) {
      for (long i = 0; i < whole; i++) {
        run(start + i * stride, bytes);
      }
    } else {
      if (packs) {
        strided(spread, start, stride, packed, done, bytes, whole, bytes);
      } else {
        strided(packed, done, bytes, spread, start, stride, whole, bytes);
      }
      done += whole * bytes;
    }
    if (whole < count) {
      run(start + whole * stride, left());
    }
  }

  /** A column of single numbers is the usual case, and a bulk copy of each would be slow. */
  private static void strided(
      MemorySegment from,
      long source,
      long sourceStep,
      MemorySegment to,
      long target,
      long targetStep,
      long count,
      long bytes) {
    for (long i = 0; i < count; i++, source += sourceStep, target += targetStep) {
      if (bytes == Long.BYTES) {
        to.set(JAVA_LONG_UNALIGNED, target, from.get(JAVA_LONG_UNALIGNED, source));
      } else if (bytes == Integer.BYTES) {
        to.set(JAVA_INT_UNALIGNED, target, from.get(JAVA_INT_UNALIGNED, source));
      } else {
        MemorySegment.copy(from, source, to, target, bytes);
      }
    }
  }

  private void run(long start, long bytes) {
    if (bytes == 0) {
      return; // An empty block may lie anywhere.
    } else if (flags != null) {
      convert(flags, (int) start, (int) bytes);
    } else if (packs) {
      MemorySegment.copy(spread, start, packed, done, bytes);
    } else {
      MemorySegment.copy(packed, done, spread, start, bytes);
    }
    done += bytes;
  }

  private void convert(boolean[] values, int start, int count) {
    for (int i = 0; i < count; i++) {
      if (packs) {
        packed.set(JAVA_BYTE, done + i, values[start + i] ? (byte) 1 : (byte) 0);
      } else {
        values[start + i] = packed.get(JAVA_BYTE, done + i) != 0;
      }
    }
  }
}
