/** The shared algorithms for allgather. */
@NullMarked
package dev.ucc.algorithm.allgather;

import org.jspecify.annotations.NullMarked;
