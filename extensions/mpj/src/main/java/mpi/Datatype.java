package mpi;

import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiType;
import dev.ucc.mpi.core.ObjectSlots;
import dev.ucc.mpi.core.TypeLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Says what one item of a message is, and where its elements lie in an array. All sizes, strides
 * and displacements count elements of the base type, never bytes.
 */
public class Datatype extends MpiType {
  /** The code of the elements' type, as {@link #getType} gives it. */
  public int baseType;

  private Datatype(TypeLayout layout, int code, State state, String name) {
    super(layout, state, name, true);
    baseType = code;
  }

  static Datatype predefined(String name, int code, TypeLayout layout) {
    return new Datatype(layout, code, State.PREDEFINED, "MPI." + name);
  }

  static Datatype pair(Datatype half) {
    return new Datatype(layout(half).repeat(1, 2, 0), half.baseType, State.PREDEFINED, half + "2");
  }

  static TypeLayout layout(Datatype type) {
    try {
      return layoutOf(type);
    } catch (MpiError e) {
      throw MPIException.of(e);
    }
  }

  /** MPJ Express lets a program use a type that it has not committed. */
  private static Datatype derive(Datatype old, UnaryOperator<TypeLayout> recipe) {
    return new Datatype(
        MPIException.from(() -> recipe.apply(layout(old))), old.baseType, State.COMMITTED, "");
  }

  /** Returns the type of so many items in a row. */
  public static Datatype Contiguous(int count, Datatype oldtype) {
    return derive(oldtype, old -> old.repeat(1, count, 0));
  }

  /** Returns the type of blocks of items, which start {@code stride} items apart. */
  public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
    return derive(oldtype, old -> old.repeat(count, blocklength, stride * old.extent()));
  }

  /** As {@link #Vector}, with the stride in elements. */
  public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
    return derive(oldtype, old -> old.repeat(count, blocklength, (long) stride * old.base().bytes));
  }

  /** Returns the type of blocks that each have their own length and displacement, in items. */
  public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return derive(oldtype, old -> old.index(blocklengths, displacements, old.extent()));
  }

  /** As {@link #Indexed}, with the displacements in elements. */
  public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
    return derive(oldtype, old -> old.index(blocklengths, displacements, old.base().bytes));
  }

  /**
   * As {@link #Hindexed}, with a type for each block. All must have one base type, but for {@link
   * MPI#LB} and {@link MPI#UB}, which set the bounds.
   */
  public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
    List<Datatype> filled =
        types == null
            ? List.of()
            : Stream.of(types).filter(type -> layout(type).size() > 0).toList();
    if (filled.isEmpty()
        || filled.stream().anyMatch(type -> type.baseType != filled.getFirst().baseType)) {
      throw new MPIException(
          "Struct: the types are " + Arrays.toString(types) + "; they need one base type");
    }
    return derive(
        filled.getFirst(),
        first -> {
          long unit = first.base().bytes;
          TypeLayout data = TypeLayout.struct(blocklengths, displacements, unit, types).based();
          int[] lower = marks(MPI.LB, blocklengths.length, displacements, types);
          int[] upper = marks(MPI.UB, blocklengths.length, displacements, types);
          long from = lower.length == 0 ? data.lowerBound() : unit * lower[0];
          long to =
              upper.length == 0
                  ? data.lowerBound() + data.extent()
                  : unit * upper[upper.length - 1];
          return lower.length + upper.length == 0 ? data : data.resized(from, to - from);
        });
  }

  private static int[] marks(Datatype mark, int blocks, int[] displacements, Datatype[] types) {
    return IntStream.range(0, blocks)
        .filter(i -> mark.equals(types[i]))
        .map(i -> displacements[i])
        .sorted()
        .toArray();
  }

  /** Returns the elements from one item to the next. */
  public int Extent() {
    return layout(this).inBaseElements(layout(this).extent());
  }

  /** Returns the elements of data in an item, without its gaps. */
  public int Size() {
    return layout(this).inBaseElements(layout(this).size());
  }

  /** Returns where an item starts. */
  public int Lb() {
    return layout(this).inBaseElements(layout(this).lowerBound());
  }

  /** Returns where an item ends. */
  public int Ub() {
    return Lb() + Extent();
  }

  /** Returns the code of the elements' type: 1 to 8 for the primitives, and 12 for objects. */
  public int getType() {
    return baseType;
  }

  /** Returns the bytes of data in an item, or 0 for objects. */
  public int getByteSize() {
    return ObjectSlots.areHeldBy(this) ? 0 : TypeLayout.narrow(layout(this).size());
  }

  /** Does nothing: every type is ready for use. */
  public void Commit() {}

  /** Does nothing: the garbage collector frees it. */
  public void free() {}
}
