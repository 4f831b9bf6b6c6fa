import org.jspecify.annotations.NullMarked;

/** The Java API of Open MPI, on UCC. */
@NullMarked
module dev.ucc.mpi {
  requires static org.jspecify;
  requires dev.ucc;

  exports mpi;
}
