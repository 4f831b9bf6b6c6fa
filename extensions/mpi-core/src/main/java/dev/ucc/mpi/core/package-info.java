/**
 * The implementation behind both packages named {@code mpi}. It is not for programs, and may change
 * in any release. Ranks, tags and wildcards have the values of {@link dev.ucc.Team}.
 */
@NullMarked
package dev.ucc.mpi.core;

import org.jspecify.annotations.NullMarked;
