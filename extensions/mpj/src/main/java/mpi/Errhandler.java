package mpi;

/**
 * What an error does. Whichever is set, it is thrown as an {@link MPIException}, as in MPJ Express.
 */
public final class Errhandler {
  Errhandler() {}
}
