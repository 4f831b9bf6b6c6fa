/** The shared algorithms for reduce-scatter. */
@NullMarked
package dev.ucc.algorithm.reducescatter;

import org.jspecify.annotations.NullMarked;
