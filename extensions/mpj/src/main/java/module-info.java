import org.jspecify.annotations.NullMarked;

/** The API of MPJ Express and mpiJava 1.2, on UCC. */
@NullMarked
module dev.ucc.mpj {
  requires static org.jspecify;
  requires transitive dev.ucc.mpi.core;

  exports mpi;
}
