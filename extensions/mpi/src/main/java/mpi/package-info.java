/**
 * The Java API of Open MPI, on UCC. Start at {@link mpi.MPI}.
 *
 * <p>A buffer is a primitive array or an NIO buffer. Its data starts at element 0 and may run to
 * the capacity, whatever the position and limit.
 */
@NullMarked
package mpi;

import org.jspecify.annotations.NullMarked;
