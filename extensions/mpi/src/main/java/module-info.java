import org.jspecify.annotations.NullMarked;

/** The Java API of Open MPI, on UCC. */
@NullMarked
module dev.ucc.mpi {
  requires static org.jspecify;
  requires transitive dev.ucc.mpi.core;

  exports mpi;
}
