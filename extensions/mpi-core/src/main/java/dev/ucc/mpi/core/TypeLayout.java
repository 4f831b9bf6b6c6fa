package dev.ucc.mpi.core;

import dev.ucc.DataType;
import dev.ucc.mpi.core.TypeMap.Part;
import java.util.ArrayList;
import java.util.List;

/** What one item is made of, and where that lies, in bytes. Immutable. */
public final class TypeLayout {
  public static final TypeLayout NONE = new TypeLayout(new TypeMap(List.of()), Content.BYTES);

  final TypeMap map;
  final Content content;

  private TypeLayout(TypeMap map, Content content) {
    this.map = map;
    this.content = content;
  }

  public static TypeLayout number(Primitive kind) {
    return number(kind, kind.core);
  }

  /** Takes what a built-in operator sees in it, which may be several of the primitives. */
  public static TypeLayout number(Primitive kind, DataType operand) {
    return new TypeLayout(
        new TypeMap(operand.byteSize(), kind.bytes), new Content(kind, kind, operand));
  }

  /** Returns a value and an int index, as C lays them out. */
  public static TypeLayout pair(Primitive value, DataType operand) {
    TypeLayout first = number(value);
    TypeLayout index = number(Primitive.INT);
    long indexStart = Math.max(first.map.size, index.map.size);
    TypeMap map = new TypeMap(List.of(first.map.items(0, 1), index.map.items(indexStart, 1)));
    return new TypeLayout(
        map, new Content(Primitive.BYTE, first.content.and(index.content).wire(), operand));
  }

  /** Returns blocks of items that start a stride apart. */
  public TypeLayout repeat(int count, int blockLength, long strideBytes) {
    TypeMap block = new TypeMap(List.of(map.items(0, Sizes.count(blockLength))));
    return derive(new TypeMap(List.of(new Part(0, Sizes.count(count), strideBytes, block))));
  }

  /** Returns blocks that each have a length and a displacement, in units of so many bytes. */
  public TypeLayout index(int[] lengths, int[] displacements, long unitBytes) {
    int blocks = Sizes.entries(lengths, 0, "block lengths").length;
    Sizes.entries(displacements, blocks, "displacements");
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < blocks; i++) {
      parts.add(
          map.items(Math.multiplyExact(unitBytes, displacements[i]), Sizes.count(lengths[i])));
    }
    return derive(new TypeMap(parts));
  }

  /** As {@link #index}, with a type for each block. Its base is the byte. */
  public static TypeLayout struct(
      int[] lengths, int[] displacements, long unitBytes, MpiType[] types) {
    int blocks = Sizes.entries(lengths, 0, "block lengths").length;
    Sizes.entries(displacements, blocks, "displacements");
    Sizes.entries(types, blocks);
    List<Part> parts = new ArrayList<>();
    Content all = null;
    for (int i = 0; i < blocks; i++) {
      MpiType type = MpiType.live(types[i]);
      parts.add(type.map.items(unitBytes * displacements[i], Sizes.count(lengths[i])));
      if (parts.getLast().size() > 0) {
        Content next = type.content.nested(type.map);
        all = next.and(all == null ? next : all);
      }
    }
    return new TypeLayout(new TypeMap(parts), all == null ? Content.BYTES : all);
  }

  /** Returns a struct of one kind of primitive with that as its base. */
  public TypeLayout based() {
    return new TypeLayout(map, new Content(content.wire(), content.wire(), content.operand()));
  }

  public TypeLayout resized(long lowerBound, long extent) {
    return derive(new TypeMap(map, lowerBound, extent));
  }

  private TypeLayout derive(TypeMap derived) {
    return new TypeLayout(derived, content.nested(map));
  }

  /** Returns the unit in which the APIs count its size and extent. */
  public Primitive base() {
    return content.base();
  }

  /** Returns the bytes of data, without gaps. */
  public long size() {
    return map.size;
  }

  public long lowerBound() {
    return map.lowerBound;
  }

  public long extent() {
    return map.extent;
  }

  public long trueLowerBound() {
    return map.first;
  }

  public long trueExtent() {
    return map.end - map.first;
  }

  /** Returns so many bytes as base elements, or {@link Completion#UNDEFINED} beyond an int. */
  public int inBaseElements(long bytes) {
    return narrow(bytes / content.base().bytes);
  }

  /** Returns the items in a message of so many bytes, or {@link Completion#UNDEFINED}. */
  public int countIn(long bytes) {
    if (map.size == 0) {
      return 0;
    }
    return bytes % map.size == 0 ? narrow(bytes / map.size) : Completion.UNDEFINED;
  }

  /** Returns the numbers in a message of so many bytes, or {@link Completion#UNDEFINED}. */
  public long elementsIn(long bytes) {
    long elements = map.elementsIn(bytes);
    return elements < 0 ? Completion.UNDEFINED : elements;
  }

  /** Returns the length of a message of so many numbers. */
  public long bytesOf(long elements) {
    return map.bytesOf(Sizes.count(elements));
  }

  /** Returns a count, or {@link Completion#UNDEFINED} if an int cannot hold it. */
  public static int narrow(long value) {
    return value == (int) value ? (int) value : Completion.UNDEFINED;
  }
}
