/** The API of MPJ Express and mpiJava 1.2, on UCC. Start at {@link mpi.MPI}. */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
