/** Collectives among the tasks of a Spark barrier stage. Start at {@code UccSpark}. */
@NullMarked
package dev.ucc.spark;

import org.jspecify.annotations.NullMarked;
