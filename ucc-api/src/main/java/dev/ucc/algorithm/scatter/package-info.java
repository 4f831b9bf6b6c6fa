/** The shared algorithms for scatter. */
@NullMarked
package dev.ucc.algorithm.scatter;

import org.jspecify.annotations.NullMarked;
