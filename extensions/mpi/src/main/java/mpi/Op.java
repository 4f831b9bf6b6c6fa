package mpi;

import dev.ucc.ReduceOp;
import dev.ucc.mpi.core.MpiError;
import dev.ucc.mpi.core.MpiType;
import dev.ucc.mpi.core.Operator;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction combines items: a constant of {@link MPI}, or a program's own function. A
 * built-in operator also takes a derived type that is made of one predefined type.
 */
public final class Op extends Operator implements Freeable {
  private final @Nullable UserFunction function;

  Op(ReduceOp builtIn) {
    super(builtIn, true);
    this.function = null;
  }

  /**
   * Makes an operator of an associative function.
   *
   * @param commute whether the operands may be swapped; if not, they are combined in rank order
   */
  public Op(UserFunction function, boolean commute) {
    super(null, commute);
    this.function = function;
    freed = function == null;
  }

  /** Returns whether the operands may be swapped. */
  public boolean isCommutative() {
    return commutes;
  }

  /** Releases a program's own operator. */
  @Override
  public void free() throws MPIException {
    if (isBuiltIn()) {
      throw Raise.error(MPI.ERR_OP, "free: " + this + " is predefined");
    }
    freed = true;
  }

  /** Returns whether this operator was freed, or has no function. */
  public boolean isNull() {
    return freed;
  }

  @Override
  protected void combine(ByteBuffer in, ByteBuffer inOut, int count, MpiType type) {
    try {
      Objects.requireNonNull(function).call(in, inOut, count, (Datatype) type);
    } catch (MPIException e) {
      throw new MpiError(e.getErrorClass(), e.getMessage(), e);
    }
  }
}
