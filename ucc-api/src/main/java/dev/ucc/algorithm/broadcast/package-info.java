/** The shared algorithms for broadcast. */
@NullMarked
package dev.ucc.algorithm.broadcast;

import org.jspecify.annotations.NullMarked;
