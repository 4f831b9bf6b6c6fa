/** The shared algorithms for the barrier. */
@NullMarked
package dev.ucc.algorithm.barrier;

import org.jspecify.annotations.NullMarked;
