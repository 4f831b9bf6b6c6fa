/** The shared algorithms for all-to-all. */
@NullMarked
package dev.ucc.algorithm.alltoall;

import org.jspecify.annotations.NullMarked;
