/** The shared algorithms for reduce. */
@NullMarked
package dev.ucc.algorithm.reduce;

import org.jspecify.annotations.NullMarked;
