package dev.ucc.mpi.core;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;

import java.util.List;
import java.util.function.LongConsumer;

/**
 * Where the numbers of one item lie, in bytes from the item's origin, and in which order they
 * travel. It is a tree as large as the calls that built it, however many numbers it describes.
 * Building one throws {@link ArithmeticException} if it outgrows a long.
 */
final class TypeMap {
  /** {@code count} items of {@code inner}, {@code stride} bytes apart, from {@code start} on. */
  record Part(long start, long count, long stride, TypeMap inner) {
    long size() {
      return multiplyExact(count, inner.size);
    }

    /** Returns the least origin of an item. */
    long lowest() {
      return addExact(start, Math.min(0, multiplyExact(count - 1, stride)));
    }

    /** Returns the greatest origin of an item. */
    long highest() {
      return addExact(start, Math.max(0, multiplyExact(count - 1, stride)));
    }

    /** Returns the least byte that holds data. */
    long first() {
      return addExact(lowest(), inner.first);
    }

    /** Returns the byte after the greatest that holds data. */
    long end() {
      return addExact(highest(), inner.end);
    }

    boolean isOneRun() {
      return inner.oneRun && (count == 1 || stride == inner.size);
    }
  }

  /** Empty for a single number. */
  final List<Part> parts;

  /** The bytes of data, without gaps. */
  final long size;

  final long elements;
  final long lowerBound;
  final long extent;

  /** The data lies from {@code first} up to {@code end}: MPI's true bounds. */
  final long first;

  final long end;

  /** Whether the data lies in memory as it travels: in order, and with no gap. */
  final boolean oneRun;

  private final int alignment;
  private final boolean resized;

  /** Describes one number. */
  TypeMap(int bytes, int alignment) {
    parts = List.of();
    size = bytes;
    elements = 1;
    lowerBound = 0;
    extent = bytes;
    first = 0;
    end = bytes;
    oneRun = true;
    this.alignment = alignment;
    resized = false;
  }

  /** Describes the same data with other bounds. */
  TypeMap(TypeMap old, long lowerBound, long extent) {
    parts = old.parts;
    size = old.size;
    elements = old.elements;
    this.lowerBound = lowerBound;
    this.extent = extent;
    first = old.first;
    end = old.end;
    oneRun = old.oneRun;
    alignment = old.alignment;
    resized = true;
  }

  /** Describes the parts, one after the other. */
  TypeMap(List<Part> all) {
    parts = all.stream().filter(part -> part.size() > 0).toList();
    long bytes = 0;
    long numbers = 0;
    boolean joined = true;
    for (Part part : parts) {
      joined &= part.isOneRun() && part.first() == addExact(parts.getFirst().first(), bytes);
      bytes = addExact(bytes, part.size());
      numbers += part.count * part.inner.elements;
    }
    size = bytes;
    elements = numbers;
    oneRun = joined;
    first = parts.stream().mapToLong(Part::first).min().orElse(0);
    end = parts.stream().mapToLong(Part::end).max().orElse(0);
    alignment = parts.stream().mapToInt(part -> part.inner.alignment).max().orElse(1);

    // Bounds that a program has set prevail over those of the data, and get no padding.
    List<Part> marked = all.stream().filter(part -> part.count > 0 && part.inner.resized).toList();
    resized = !marked.isEmpty();
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    for (Part part : resized ? marked : parts) {
      TypeMap inner = part.inner;
      low = Math.min(low, addExact(part.lowest(), inner.lowerBound));
      high = Math.max(high, addExact(part.highest(), inner.lowerBound + inner.extent));
    }
    boolean bounded = resized || size > 0;
    long span = bounded ? Math.subtractExact(high, low) : 0;
    lowerBound = bounded ? low : 0;
    extent = resized ? span : multiplyExact(Math.ceilDiv(span, alignment), alignment);
  }

  /** Returns {@code count} items in a row, the first with its origin at {@code start}. */
  Part items(long start, long count) {
    return new Part(start, count, extent, this);
  }

  /** Returns the numbers in so many packed bytes, or -1 if those end within a number. */
  long elementsIn(long bytes) {
    if (size == 0) {
      return 0;
    }
    long whole = bytes / size * elements;
    long rest = bytes % size;
    for (Part part : parts) {
      if (rest < part.size()) {
        long last = part.inner.elementsIn(rest);
        return last < 0 ? -1 : whole + last;
      }
      rest -= part.size();
      whole += part.count * part.inner.elements;
    }
    return rest == 0 ? whole : -1;
  }

  /** Returns the packed bytes of so many numbers. */
  long bytesOf(long numbers) {
    if (elements == 0) {
      return 0;
    }
    long bytes = numbers / elements * size;
    long rest = numbers % elements;
    for (Part part : parts) {
      long taken = Math.min(rest, part.count * part.inner.elements);
      bytes += part.inner.bytesOf(taken);
      rest -= taken;
    }
    return bytes;
  }

  /** Gives the place of each number in an item with that origin, in the order of travelling. */
  void forEachNumber(long origin, LongConsumer action) {
    if (parts.isEmpty() && size > 0) {
      action.accept(origin);
    }
    for (Part part : parts) {
      for (long item = 0; item < part.count; item++) {
        part.inner.forEachNumber(origin + part.start + item * part.stride, action);
      }
    }
  }
}
