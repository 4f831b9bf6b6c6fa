package mpi;

import dev.ucc.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import mpi.TypeMap.Part;
import org.jspecify.annotations.Nullable;

/**
 * Says what one item of a message is, and where its numbers lie in a buffer.
 *
 * <p>As in Open MPI, the getters count in elements of the base type: that of the numbers, or bytes
 * for a pair or a struct. {@link #createHVector}, {@link #createHIndexed}, {@link #createStruct}
 * and {@link #createResized} take bytes.
 */
public final class Datatype implements Freeable, Cloneable {
  private enum State {
    PREDEFINED,
    COMMITTED,
    UNCOMMITTED,
    NULL
  }

  @FunctionalInterface
  private interface Recipe {
    Datatype make() throws MPIException;
  }

  final TypeMap map;
  final Content content;

  /** Whether any number of items are one run of bytes, which starts at the buffer's start. */
  final boolean plain;

  private volatile State state;
  private volatile String name;

  private Datatype(TypeMap map, Content content, State state, String name) {
    this.map = map;
    this.content = content;
    this.plain = map.oneRun && map.first == 0 && map.extent == map.size;
    this.state = state;
    this.name = name;
  }

  static Datatype none() {
    return new Datatype(new TypeMap(List.of()), Content.BYTES, State.NULL, "MPI_DATATYPE_NULL");
  }

  static Datatype number(Primitive kind) {
    return number("MPI_" + kind.name(), kind, kind.core);
  }

  static Datatype number(String name, Primitive kind, DataType operand) {
    TypeMap map = new TypeMap(operand.byteSize(), kind.bytes);
    return new Datatype(map, new Content(kind, kind, operand), State.PREDEFINED, name);
  }

  static Datatype pair(String name, Datatype value, Datatype index, DataType operand) {
    long indexStart = Math.max(value.map.size, index.map.size);
    TypeMap map = new TypeMap(List.of(value.map.items(0, 1), index.map.items(indexStart, 1)));
    Primitive wire = value.content.and(index.content).wire();
    return new Datatype(map, new Content(Primitive.BYTE, wire, operand), State.PREDEFINED, name);
  }

  /** Returns the type of {@code count} items in a row. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return create(() -> live(oldType).repeat(1, count, 0));
  }

  /** Returns the type of {@code count} blocks of items, which start {@code stride} items apart. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return create(() -> live(oldType).repeat(count, blockLength, oldType.bytesOf(stride)));
  }

  /** As {@link #createVector}, with the stride in bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return create(() -> live(oldType).repeat(count, blockLength, stride));
  }

  /** Returns the type of blocks that each have their own length and displacement, in items. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return create(() -> live(oldType).index(blockLengths, displacements, oldType::bytesOf));
  }

  /** As {@link #createIndexed}, with the displacements in bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return create(() -> live(oldType).index(blockLengths, displacements, bytes -> bytes));
  }

  /** As {@link #createHIndexed}, with a type for each block. Its base type is the byte. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return create(() -> struct(blockLengths, displacements, types));
  }

  /** Returns the same data with another lower bound and extent, both in bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return create(() -> live(oldType).derive(new TypeMap(oldType.map, lb, extent)));
  }

  /** Returns the base elements of data in an item, without its gaps. */
  public int getSize() throws MPIException {
    return inBaseElements(map.size);
  }

  /** Returns where an item starts, in base elements from its origin. */
  public int getLb() throws MPIException {
    return inBaseElements(map.lowerBound);
  }

  /** Returns the base elements from one item to the next. */
  public int getExtent() throws MPIException {
    return inBaseElements(map.extent);
  }

  /** Returns where an item's data starts, in base elements from its origin. */
  public int getTrueLb() throws MPIException {
    return inBaseElements(map.first);
  }

  /** Returns the base elements that an item's data spans. */
  public int getTrueExtent() throws MPIException {
    return inBaseElements(map.end - map.first);
  }

  /** Makes this type ready for communication. */
  public void commit() throws MPIException {
    checkLive();
    if (state == State.UNCOMMITTED) {
      state = State.COMMITTED;
    }
  }

  /** Releases a derived type. The types that were made from it stay usable. */
  @Override
  public void free() throws MPIException {
    if (state == State.PREDEFINED) {
      throw MpiJob.raise(new MPIException(MPI.ERR_TYPE, "free: " + name + " is predefined"));
    }
    state = State.NULL;
  }

  /** Returns whether this is {@link MPI#DATATYPE_NULL}, or was freed. */
  public boolean isNull() {
    return state == State.NULL;
  }

  /** Returns a copy, which is committed if this type is. */
  public Datatype dup() throws MPIException {
    checkLive();
    return new Datatype(map, content, state == State.PREDEFINED ? State.COMMITTED : state, "");
  }

  /** As {@link #dup}, but fails with an unchecked exception. */
  @Override
  public Datatype clone() {
    try {
      return dup();
    } catch (MPIException e) {
      throw new IllegalStateException(e.getMessage(), e);
    }
  }

  /** Returns the name, which is empty for a derived type until one is set. */
  public String getName() throws MPIException {
    checkLive();
    return name;
  }

  /** Names this type, for error messages. */
  public void setName(String name) throws MPIException {
    checkLive();
    if (name == null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_ARG, "setName: the name is null"));
    }
    this.name = name;
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "a type derived from " + content.wire() : name;
  }

  /** Returns the type if a call may move data with it. */
  static Datatype usable(@Nullable Datatype type) throws MPIException {
    Datatype live = live(type);
    if (live.state == State.UNCOMMITTED) {
      throw new MPIException(MPI.ERR_TYPE, "the datatype is not committed; call commit() first");
    }
    return live;
  }

  /** Returns the type unless it is null or freed. */
  static Datatype live(@Nullable Datatype type) throws MPIException {
    if (type == null || type.state == State.NULL) {
      throw new MPIException(MPI.ERR_TYPE, "the datatype is null, or was freed");
    }
    return type;
  }

  /** Returns the bytes that an item takes in a message. */
  long packedBytes() {
    return map.size;
  }

  /** Returns the items in a message of so many bytes, or {@link MPI#UNDEFINED}. */
  int countIn(long bytes) {
    if (map.size == 0) {
      return 0;
    }
    return bytes % map.size == 0 ? narrow(bytes / map.size) : MPI.UNDEFINED;
  }

  /** Returns the numbers in a message of so many bytes, or {@link MPI#UNDEFINED}. */
  int elementsIn(long bytes) {
    long elements = map.elementsIn(bytes);
    return elements < 0 ? MPI.UNDEFINED : narrow(elements);
  }

  private static Datatype create(Recipe recipe) throws MPIException {
    try {
      return recipe.make();
    } catch (ArithmeticException e) {
      throw MpiJob.raise(new MPIException(MPI.ERR_ARG, "the new type spans over 2^63 bytes", e));
    } catch (MPIException e) {
      throw MpiJob.raise(e);
    }
  }

  private Datatype derive(TypeMap derived) {
    return new Datatype(derived, content.nested(map), State.UNCOMMITTED, "");
  }

  private long bytesOf(long items) {
    return Math.multiplyExact(items, map.extent);
  }

  private Datatype repeat(int count, int blockLength, long strideBytes) throws MPIException {
    TypeMap block = new TypeMap(List.of(map.items(0, Sizes.count(blockLength))));
    return derive(new TypeMap(List.of(new Part(0, Sizes.count(count), strideBytes, block))));
  }

  private Datatype index(int[] lengths, int[] displacements, LongUnaryOperator toBytes)
      throws MPIException {
    int blocks = Sizes.entries(lengths, 0, "block lengths").length;
    Sizes.entries(displacements, blocks, "displacements");
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < blocks; i++) {
      parts.add(map.items(toBytes.applyAsLong(displacements[i]), Sizes.count(lengths[i])));
    }
    return derive(new TypeMap(parts));
  }

  private static Datatype struct(int[] lengths, int[] displacements, Datatype[] types)
      throws MPIException {
    int blocks = Sizes.entries(lengths, 0, "block lengths").length;
    Sizes.entries(displacements, blocks, "displacements");
    Sizes.entries(types, blocks);
    List<Part> parts = new ArrayList<>();
    Content all = null;
    for (int i = 0; i < blocks; i++) {
      Datatype type = live(types[i]);
      parts.add(type.map.items(displacements[i], Sizes.count(lengths[i])));
      if (parts.getLast().size() > 0) {
        Content next = type.content.nested(type.map);
        all = next.and(all == null ? next : all);
      }
    }
    Content content = all == null ? Content.BYTES : all;
    return new Datatype(new TypeMap(parts), content, State.UNCOMMITTED, "");
  }

  private int inBaseElements(long bytes) throws MPIException {
    checkLive();
    return narrow(bytes / content.base().bytes);
  }

  private static int narrow(long value) {
    return value == (int) value ? (int) value : MPI.UNDEFINED;
  }

  private void checkLive() throws MPIException {
    try {
      live(this);
    } catch (MPIException e) {
      throw MpiJob.raise(e);
    }
  }
}
