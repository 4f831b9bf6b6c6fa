package mpi;

import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiJob;
import dev.ucc.mpi.core.MpiType;
import dev.ucc.mpi.core.Primitive;
import dev.ucc.mpi.core.TypeLayout;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says what one item of a message is, and where its numbers lie in a buffer.
 *
 * <p>As in Open MPI, the getters count in elements of the base type: that of the numbers, or bytes
 * for a pair or a struct. {@link #createHVector}, {@link #createHIndexed}, {@link #createStruct}
 * and {@link #createResized} take bytes.
 */
public final class Datatype extends MpiType implements Freeable, Cloneable {
  private final Attributes attributes = new Attributes();

  private Datatype(TypeLayout layout, State state, String name) {
    super(layout, state, name, false);
  }

  static Datatype none() {
    return new Datatype(TypeLayout.NONE, State.NULL, "MPI_DATATYPE_NULL");
  }

  static Datatype number(Primitive kind) {
    return predefined("MPI_" + kind.name(), TypeLayout.number(kind));
  }

  static Datatype predefined(String name, TypeLayout layout) {
    return new Datatype(layout, State.PREDEFINED, name);
  }

  /** Returns the type of {@code count} items in a row. */
  public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
    return create(() -> layoutOf(oldType).repeat(1, count, 0));
  }

  /** Returns the type of {@code count} blocks of items, which start {@code stride} items apart. */
  public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return create(
        () ->
            layoutOf(oldType)
                .repeat(count, blockLength, Math.multiplyExact(oldType.extentBytes(), stride)));
  }

  /** As {@link #createVector}, with the stride in bytes. */
  public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType)
      throws MPIException {
    return create(() -> layoutOf(oldType).repeat(count, blockLength, stride));
  }

  /** Returns the type of blocks that each have their own length and displacement, in items. */
  public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return create(
        () -> layoutOf(oldType).index(blockLengths, displacements, oldType.extentBytes()));
  }

  /** As {@link #createIndexed}, with the displacements in bytes. */
  public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
      throws MPIException {
    return create(() -> layoutOf(oldType).index(blockLengths, displacements, 1));
  }

  /** As {@link #createHIndexed}, with a type for each block. Its base type is the byte. */
  public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types)
      throws MPIException {
    return create(() -> TypeLayout.struct(blockLengths, displacements, 1, types));
  }

  /** Returns the same data with another lower bound and extent, both in bytes. */
  public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
    return create(() -> layoutOf(oldType).resized(lb, extent));
  }

  /** Returns the base elements of data in an item, without its gaps. */
  public int getSize() throws MPIException {
    return inBaseElements(layout(this).size());
  }

  /** Returns where an item starts, in base elements from its origin. */
  public int getLb() throws MPIException {
    return inBaseElements(layout(this).lowerBound());
  }

  /** Returns the base elements from one item to the next. */
  public int getExtent() throws MPIException {
    return inBaseElements(layout(this).extent());
  }

  /** Returns where an item's data starts, in base elements from its origin. */
  public int getTrueLb() throws MPIException {
    return inBaseElements(layout(this).trueLowerBound());
  }

  /** Returns the base elements that an item's data spans. */
  public int getTrueExtent() throws MPIException {
    return inBaseElements(layout(this).trueExtent());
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
      throw Raise.error(MPI.ERR_TYPE, "free: " + name + " is predefined");
    }
    state = State.NULL;
  }

  /** Returns whether this is {@link MPI#DATATYPE_NULL}, or was freed. */
  public boolean isNull() {
    return state == State.NULL;
  }

  /** Returns a copy, which is committed if this type is. */
  public Datatype dup() throws MPIException {
    Datatype copy =
        new Datatype(layout(this), state == State.PREDEFINED ? State.COMMITTED : state, "");
    copy.attributes.copyFrom(attributes);
    return copy;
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
      throw Raise.error(MPI.ERR_ARG, "setName: the name is null");
    }
    this.name = name;
  }

  /** Returns a new key for attributes. */
  public static int createKeyval() throws MPIException {
    return Attributes.createKey();
  }

  /** Releases a key. */
  public static void freeKeyval(int keyval) throws MPIException {
    Raise.from(() -> Attributes.freeKey(keyval));
  }

  /** Keeps a value under a key, here and on later duplicates. */
  public void setAttr(int keyval, Object value) throws MPIException {
    Raise.from(() -> attributes.set(keyval, value));
  }

  /** Returns a key's value, or null. */
  public @Nullable Object getAttr(int keyval) throws MPIException {
    return Raise.from(() -> attributes.get(keyval));
  }

  /** Removes a key's value. */
  public void deleteAttr(int keyval) throws MPIException {
    Raise.from(() -> attributes.delete(keyval));
  }

  /** Returns a type's layout, or raises an error if it is null or freed. */
  static TypeLayout layout(Datatype type) throws MPIException {
    try {
      return layoutOf(type);
    } catch (MpiError e) {
      throw new MPIException(MpiJob.raise(e));
    }
  }

  long extentBytes() {
    return layoutOf(this).extent();
  }

  private static Datatype create(Supplier<TypeLayout> recipe) throws MPIException {
    return new Datatype(Raise.from(recipe), State.UNCOMMITTED, "");
  }

  private int inBaseElements(long bytes) {
    return layoutOf(this).inBaseElements(bytes);
  }

  private void checkLive() throws MPIException {
    layout(this);
  }
}
