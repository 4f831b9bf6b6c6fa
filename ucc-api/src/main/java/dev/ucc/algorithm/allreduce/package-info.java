/** The shared algorithms for allreduce. */
@NullMarked
package dev.ucc.algorithm.allreduce;

import org.jspecify.annotations.NullMarked;
