package mpi;

/** The function of a program's own {@link Op}. */
public abstract class User_function {
  /** For subclasses. */
  public User_function() {}

  /**
   * Sets {@code inout[i] = in[i] op inout[i]} for {@code count} items, in arrays of the datatype's
   * base type. It may run on any thread, several times with a piece of the data each.
   */
  public abstract void Call(
      Object invec, int inoffset, Object inoutvec, int inoutoffset, int count, Datatype datatype);
}
