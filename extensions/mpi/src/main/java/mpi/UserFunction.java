package mpi;

import dev.ucc.mpi.core.OperandArrays;
import java.nio.ByteBuffer;

/**
 * The function of a program's own {@link Op}. Override either method, to set {@code inOut[i] =
 * in[i] op inOut[i]} for {@code count} items. It may run on any thread, several times with a piece
 * of the data each, and must not communicate.
 */
public abstract class UserFunction {
  /** For subclasses. */
  public UserFunction() {}

  /** Combines arrays of the datatype's base type: bytes for a pair or a struct. */
  public void call(Object inVec, Object inOutVec, int count, Datatype datatype)
      throws MPIException {
    throw new MPIException(
        MPI.ERR_OP, getClass().getName() + " must override one of UserFunction's call methods");
  }

  /** Combines buffers in the machine's byte order. Unless overridden, it calls the other method. */
  public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype)
      throws MPIException {
    Object result = OperandArrays.toArray(inOut, datatype);
    call(OperandArrays.toArray(in, datatype), result, count, datatype);
    OperandArrays.store(result, inOut);
  }
}
