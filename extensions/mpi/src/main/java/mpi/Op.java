package mpi;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction combines items: a constant of {@link MPI}, or a program's own function. A
 * built-in operator also takes a derived type that is made of one predefined type.
 */
public final class Op implements Freeable {
  private final @Nullable ReduceOp builtIn;
  private final @Nullable UserFunction function;
  private final boolean commutes;
  private final boolean bitwise;
  private volatile boolean freed;

  Op(ReduceOp builtIn) {
    this.builtIn = builtIn;
    this.function = null;
    this.commutes = true;
    this.bitwise = List.of(ReduceOp.BAND, ReduceOp.BOR, ReduceOp.BXOR).contains(builtIn);
  }

  /**
   * Makes an operator of an associative function.
   *
   * @param commute whether the operands may be swapped; if not, they are combined in rank order
   */
  public Op(UserFunction function, boolean commute) {
    this.builtIn = null;
    this.function = function;
    this.commutes = commute;
    this.bitwise = false;
  }

  /** Returns whether the operands may be swapped. */
  public boolean isCommutative() {
    return commutes;
  }

  /** Releases a program's own operator. */
  @Override
  public void free() throws MPIException {
    if (builtIn != null) {
      throw MpiJob.raise(new MPIException(MPI.ERR_OP, "free: " + this + " is predefined"));
    }
    freed = true;
  }

  /** Returns whether this operator was freed, or has no function. */
  public boolean isNull() {
    return builtIn == null && (freed || function == null);
  }

  @Override
  public String toString() {
    return builtIn == null ? "a user's operator" : "MPI_" + builtIn.name().toUpperCase(Locale.ROOT);
  }

  /** Returns the operator unless it is null or freed. */
  static Op live(@Nullable Op op) throws MPIException {
    if (op == null || op.isNull()) {
      throw new MPIException(MPI.ERR_OP, "the operator is null, has no function, or was freed");
    }
    return op;
  }

  /** Returns the core's operator for the buffers that {@link Region#reduced} makes of this type. */
  static ReduceOp bind(@Nullable Op op, @Nullable Datatype type) throws MPIException {
    Op live = live(op);
    Datatype usable = Datatype.usable(type);
    if (live.builtIn != null) {
      return live.builtIn;
    }
    // MPI gives an operator no identity across ranks, so all share one name.
    return ReduceOp.of(
        live.commutes ? "mpi_user" : "mpi_user_ordered",
        live.commutes,
        new UserCombiner(Objects.requireNonNull(live.function), usable));
  }

  /** Returns whether the result depends on the order of the bytes in the type's numbers. */
  boolean readsNumbers(Datatype type) {
    DataType operand = type.content.operand();
    return (operand == null || operand.byteSize() > 1) && !bitwise;
  }

  /** Returns the elements that the core combines, if this operator is defined for the type. */
  DataType operand(Datatype type) throws MPIException {
    if (builtIn == null) {
      return UserCombiner.item(type);
    }
    DataType operand = type.content.operand();
    if (operand == null || !builtIn.supports(operand)) {
      throw new MPIException(MPI.ERR_OP, this + " is not defined for " + type);
    }
    return operand;
  }
}
