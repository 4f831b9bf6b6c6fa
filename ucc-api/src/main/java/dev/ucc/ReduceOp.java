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
  public static final ReduceOp SUM = new ReduceOp("sum", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** The product. */
  public static final ReduceOp PROD = new ReduceOp("prod", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** The minimum, as by {@link Math#min}: NaN wins, and -0.0 is below 0.0. */
  public static final ReduceOp MIN = new ReduceOp("min", EnumSet.of(INTEGER, REAL));

  /** The maximum, as by {@link Math#max}: NaN wins, and 0.0 is above -0.0. */
  public static final ReduceOp MAX = new ReduceOp("max", EnumSet.of(INTEGER, REAL));

  /**
   * The sum, divided at the end by the number of ranks in it. Integers are summed without overflow,
   * and the quotient is rounded towards zero.
   */
  public static final ReduceOp AVG = new ReduceOp("avg", EnumSet.of(INTEGER, REAL, COMPLEX));

  /** 1 if no element is zero, else 0. */
  public static final ReduceOp LAND = new ReduceOp("land", EnumSet.of(INTEGER));

  /** 1 if any element is not zero, else 0. */
  public static final ReduceOp LOR = new ReduceOp("lor", EnumSet.of(INTEGER));

  /** 1 if an odd number of elements are not zero, else 0. */
  public static final ReduceOp LXOR = new ReduceOp("lxor", EnumSet.of(INTEGER));

  /** Bitwise and. */
  public static final ReduceOp BAND = new ReduceOp("band", EnumSet.of(INTEGER));

  /** Bitwise or. */
  public static final ReduceOp BOR = new ReduceOp("bor", EnumSet.of(INTEGER));

  /** Bitwise exclusive or. */
  public static final ReduceOp BXOR = new ReduceOp("bxor", EnumSet.of(INTEGER));

  /** The pair with the least value. NaN wins, and the lower index breaks a tie. */
  public static final ReduceOp MINLOC = new ReduceOp("minloc", EnumSet.of(PAIR));

  /** The pair with the greatest value. NaN wins, and the lower index breaks a tie. */
  public static final ReduceOp MAXLOC = new ReduceOp("maxloc", EnumSet.of(PAIR));

  // An operator's place in this list identifies it to other ranks, so it only grows at its end.
  private static final List<ReduceOp> BUILT_IN =
      List.of(SUM, PROD, MIN, MAX, AVG, LAND, LOR, LXOR, BAND, BOR, BXOR, MINLOC, MAXLOC);

  private final String name;
  private final Set<DataType.Family> families;
  private final boolean commutes;
  private final @Nullable Combiner combiner;

  private ReduceOp(String name, Set<DataType.Family> families) {
    this(name, families, true, null);
  }

  private ReduceOp(
      String name, Set<DataType.Family> families, boolean commutes, @Nullable Combiner combiner) {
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
        name,
        EnumSet.allOf(DataType.Family.class),
        commutes,
        given(combiner, "ReduceOp.of: the combiner"));
  }

  /** Returns the constants of this class. Later releases may add more. */
  public static List<ReduceOp> builtIn() {
    return BUILT_IN;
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
