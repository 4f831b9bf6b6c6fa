package mpi;

/** An object that a program releases when it has no more use for it. */
public interface Freeable {
  /** Releases this object. Calls that have already started with it still complete. */
  void free() throws MPIException;
}
