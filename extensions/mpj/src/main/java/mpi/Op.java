package mpi;

import dev.ucc.ReduceOp;
import dev.ucc.mpi.core.MpiType;
import dev.ucc.mpi.core.OperandArrays;
import dev.ucc.mpi.core.Operator;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How a reduction combines items: a constant of {@link MPI}, or a program's own function. */
public class Op extends Operator {
  /** A number that tells the predefined operators apart. */
  public int opCode;

  private final @Nullable User_function function;

  Op(ReduceOp builtIn, int code) {
    super(builtIn, true);
    function = null;
    opCode = code;
  }

  /**
   * Makes an operator of an associative function. One that does not commute is applied in rank
   * order.
   */
  public Op(User_function function, boolean commute) {
    this(function, commute, 0);
  }

  /** As {@link #Op(User_function, boolean)}, with an {@link #opCode}. */
  public Op(User_function function, boolean commute, int code) {
    super(null, commute);
    this.function = function;
    freed = function == null;
    opCode = code;
  }

  /** Does nothing: the garbage collector frees it. */
  public void free() {}

  @Override
  protected final void combine(ByteBuffer in, ByteBuffer inOut, int count, MpiType type) {
    Object result = OperandArrays.toArray(inOut, type);
    Objects.requireNonNull(function)
        .Call(OperandArrays.toArray(in, type), 0, result, 0, count, (Datatype) type);
    OperandArrays.store(result, inOut);
  }

  @Override
  protected final void combineObjects(Object[] in, Object[] inOut, int count, MpiType type) {
    Objects.requireNonNull(function).Call(in, 0, inOut, 0, count, (Datatype) type);
  }
}
