/** The shared algorithms for gather. */
@NullMarked
package dev.ucc.algorithm.gather;

import org.jspecify.annotations.NullMarked;
