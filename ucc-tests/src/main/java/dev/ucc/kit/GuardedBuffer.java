package dev.ucc.kit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.DataType;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** A buffer between guard elements, and an image of what all that memory should hold. */
final class GuardedBuffer implements AutoCloseable {
  private static final int GUARD_BYTES = 64;

  /** The image. Offsets into it count the leading guard. */
  byte[] image = new byte[0];

  private final List<MemoryKind> kinds;
  private final List<MemoryKind.Area> areas = new ArrayList<>();
  private int kind;
  private Buffer whole = Buffer.of(image);
  private int guard;

  GuardedBuffer(Team team, List<MemoryKind> kinds, long maxBytes) {
    this.kinds = kinds;
    for (MemoryKind each : kinds) {
      areas.add(each.open(team, maxBytes));
    }
  }

  /** Moves to memory of a kind. The guards' length varies, and so does the buffer's alignment. */
  void take(int kindIndex, DataType type, long count, SplittableRandom dice) {
    kind = kindIndex;
    guard = Math.ceilDiv(GUARD_BYTES + dice.nextInt(2) * dice.nextInt(64), type.byteSize());
    whole = areas.get(kind).take(type, count + 2L * guard);
    if (image.length < bytes()) {
      image = new byte[bytes()];
    }
  }

  MemoryKind kind() {
    return kinds.get(kind);
  }

  /** Returns the element of the image at which the buffer starts. */
  int start() {
    return guard;
  }

  Buffer slice(long offset, long count) {
    return whole.slice(guard + offset, count);
  }

  /** Fills the image. Ranks use different values, so that copying a guard also shows. */
  void blank(int value) {
    Arrays.fill(image, 0, bytes(), (byte) value);
  }

  /** Makes the memory equal to the image. */
  void store() {
    areas.get(kind).write(whole, MemorySegment.ofArray(image).asSlice(0, bytes()));
  }

  MemorySegment contents() {
    return areas.get(kind).read(whole);
  }

  /** Returns the first byte of a range at which contents and image differ, or -1. */
  long difference(MemorySegment contents, long from, long to) {
    long at = MemorySegment.mismatch(contents, from, to, MemorySegment.ofArray(image), from, to);
    return at < 0 ? at : from + at;
  }

  /** Describes a difference by the buffer's element, which for a guard is outside it. */
  String describe(MemorySegment contents, long at) {
    int size = whole.type().byteSize();
    int first = (int) (size > 16 ? at : at / size * size);
    int length = size > 16 ? 1 : size;
    return "element %d of %d holds the bytes %s, not %s"
        .formatted(
            at / size - guard,
            whole.count() - 2L * guard,
            HexFormat.of().formatHex(contents.asSlice(first, length).toArray(JAVA_BYTE)),
            HexFormat.of().formatHex(image, first, first + length));
  }

  private int bytes() {
    return Math.toIntExact(whole.count() * whole.type().byteSize());
  }

  @Override
  public void close() {
    areas.forEach(MemoryKind.Area::close);
  }
}
