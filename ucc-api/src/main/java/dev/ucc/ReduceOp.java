package dev.ucc;

import static dev.ucc.DataType.Family.COMPLEX;
import static dev.ucc.DataType.Family.INTEGER;
import static dev.ucc.DataType.Family.PAIR;
import static dev.ucc.DataType.Family.REAL;
import static dev.ucc.Nulls.given;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction combines the ranks' elements.
 *
 * <p>All ranks get identical bits, and the same bits again in a run with the same ranks and
 * settings. Integer sums and products wrap, as in Java.
 */
public final class ReduceOp {
  /** The function of a user's operator. It must be associative. */
  @FunctionalInterface
  public interface Combiner {
    /**
     * Sets {@code right[i] = left[i] op right[i]} for each element. Both buffers are views of the
     * library's memory, hold a piece of the data, and are valid only during this call. It may run
     * on any thread, and must not call a team.
     */
    void combine(Buffer left, Buffer right);
  }

  /** The sum. */
  public static final ReduceOp SUM = new ReduceOp(0, "sum", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** The product. */
  public static final ReduceOp PROD = new ReduceOp(1, "prod", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** The minimum, as by {@link Math#min}: NaN wins, and -0.0 is below 0.0. */
  public static final ReduceOp MIN = new ReduceOp(2, "min", EnumSet.of(INTEGER, REAL));

  /** The maximum, as by {@link Math#max}: NaN wins, and 0.0 is above -0.0. */
  public static final ReduceOp MAX = new ReduceOp(3, "max", EnumSet.of(INTEGER, REAL));

  /**
   * The sum, divided at the end by the number of ranks in it. Integers are summed without overflow,
   * and the quotient is rounded towards zero.
   */
  public static final ReduceOp AVG = new ReduceOp(4, "avg", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** 1 if no element is zero, else 0. */
  public static final ReduceOp LAND = new ReduceOp(5, "land", EnumSet.of(INTEGER));

  /** 1 if any element is not zero, else 0. */
  public static final ReduceOp LOR = new ReduceOp(6, "lor", EnumSet.of(INTEGER));

  /** 1 if an odd number of elements are not zero, else 0. */
  public static final ReduceOp LXOR = new ReduceOp(7, "lxor", EnumSet.of(INTEGER));

  /** Bitwise and. */
  public static final ReduceOp BAND = new ReduceOp(8, "band", EnumSet.of(INTEGER));

  /** Bitwise or. */
  public static final ReduceOp BOR = new ReduceOp(9, "bor", EnumSet.of(INTEGER));

  /** Bitwise exclusive or. */
  public static final ReduceOp BXOR = new ReduceOp(10, "bxor", EnumSet.of(INTEGER));

  /** The pair with the least value. NaN wins, and the lower index breaks a tie. */
  public static final ReduceOp MINLOC = new ReduceOp(11, "minloc", EnumSet.of(PAIR));

  /** The pair with the greatest value. NaN wins, and the lower index breaks a tie. */
  public static final ReduceOp MAXLOC = new ReduceOp(12, "maxloc", EnumSet.of(PAIR));

  // An operator's place in this list identifies it to other ranks, so it only grows at its end.
  private static final List<ReduceOp> BUILT_IN =
      List.of(SUM, PROD, MIN, MAX, AVG, LAND, LOR, LXOR, BAND, BOR, BXOR, MINLOC, MAXLOC);

  private final int ordinal;
  private final String name;
  private final Set<DataType.Family> families;
  private final boolean commutes;
  private final @Nullable Combiner combiner;

  private ReduceOp(int ordinal, String name, Set<DataType.Family> families) {
    this(ordinal, name, families, true, null);
  }

  private ReduceOp(
      int ordinal,
      String name,
      Set<DataType.Family> families,
      boolean commutes,
      @Nullable Combiner combiner) {
    this.ordinal = ordinal;
    this.name = name;
    this.families = families;
    this.commutes = commutes;
    this.combiner = combiner;
  }

  /**
   * Returns a user's own operator, for any type. Ranks recognise it by its name. One that does not
   * commute is applied in rank order.
   */
  public static ReduceOp of(String name, boolean commutes, Combiner combiner) {
    if (given(name, "ReduceOp.of: the name").isBlank()) {
      throw new IllegalArgumentException("ReduceOp.of: the name is blank");
    }
    return new ReduceOp(
        -1,
        name,
        EnumSet.allOf(DataType.Family.class),
        commutes,
        given(combiner, "ReduceOp.of: the combiner"));
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static List<ReduceOp> builtIn() {
    return BUILT_IN;
  }

  /** Returns its place in {@link #builtIn}, or -1 for a user's. Later releases keep it. */
  public int ordinal() {
    return ordinal;
  }

  /** Returns the name in lower case, such as {@code sum}, or as the user gave it. */
  public String name() {
    return name;
  }

  /** Returns whether the operands may be swapped. */
  public boolean commutes() {
    return commutes;
  }

  /** Returns whether this operator makes sense for the type. A call with any other is refused. */
  public boolean supports(DataType type) {
    return families.contains(type.family());
  }

  /** Returns the function of a user's operator; a built-in one has none. */
  public Optional<Combiner> combiner() {
    return Optional.ofNullable(combiner);
  }

  @Override
  public String toString() {
    return name;
  }
}
