import org.jspecify.annotations.NullMarked;

/** What the two MPI APIs share: types, packing, operators, requests and the job. */
@NullMarked
module dev.ucc.mpi.core {
  requires static org.jspecify;
  requires transitive dev.ucc;

  exports dev.ucc.mpi.core;
}
