package dev.ucc.mpi.core;

import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What each API's operator extends: one of the core's, or a function. */
public abstract class Operator {
  private final @Nullable ReduceOp builtIn;
  private final boolean bitwise;
  protected final boolean commutes;
  protected volatile boolean freed;

  /** Without a built-in operator, it runs {@link #combine}. */
  protected Operator(@Nullable ReduceOp builtIn, boolean commutes) {
    this.builtIn = builtIn;
    this.commutes = commutes;
    bitwise =
        builtIn != null && List.of(ReduceOp.BAND, ReduceOp.BOR, ReduceOp.BXOR).contains(builtIn);
  }

  /** Sets {@code inOut = in op inOut}, for items as the type lays them out, in native order. */
  protected abstract void combine(ByteBuffer in, ByteBuffer inOut, int count, MpiType type);

  /** As {@link #combine}, on arrays of objects. */
  protected void combineObjects(Object[] in, Object[] inOut, int count, MpiType type) {
    throw undefinedFor(type);
  }

  protected final boolean isBuiltIn() {
    return builtIn != null;
  }

  protected final MpiError undefinedFor(MpiType type) {
    return new MpiError(MpiError.ERR_OP, this + " is not defined for " + type);
  }

  @Override
  public String toString() {
    return builtIn == null ? "a user's operator" : "MPI_" + builtIn.name().toUpperCase(Locale.ROOT);
  }

  /** Returns the operator unless it is null or freed. */
  static Operator live(@Nullable Operator op) {
    if (op == null || op.freed) {
      throw new MpiError(MpiError.ERR_OP, "the operator is null, has no function, or was freed");
    }
    return op;
  }

  /** Returns the core's operator for the buffers that {@link Region#reduced} makes of this type. */
  static ReduceOp bind(@Nullable Operator op, @Nullable MpiType type) {
    Operator live = live(op);
    MpiType usable = MpiType.usable(type);
    if (live.builtIn != null) {
      return live.builtIn;
    }
    // MPI gives an operator no identity across ranks, so all share one name.
    return ReduceOp.of(
        live.commutes ? "mpi_user" : "mpi_user_ordered",
        live.commutes,
        new UserCombiner(live, usable));
  }

  /** Returns whether the result depends on the order of the bytes in the type's numbers. */
  final boolean readsNumbers(MpiType type) {
    DataType operand = type.content.operand();
    return (operand == null || operand.byteSize() > 1) && !bitwise;
  }

  /** Returns the elements that the core combines, if this operator is defined for the type. */
  final DataType operand(MpiType type) {
    if (builtIn == null) {
      return UserCombiner.item(type);
    }
    DataType operand = type.content.operand();
    if (operand == null || !builtIn.supports(operand)) {
      throw undefinedFor(type);
    }
    return operand;
  }
}
