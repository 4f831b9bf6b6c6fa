/**
 * The arithmetic of reductions. {@link dev.ucc.reduce.Reducers} is the way in.
 *
 * <p>The classes that would repeat for each primitive type are generated from {@code
 * src/build/templates}.
 */
@NullMarked
package dev.ucc.reduce;

import org.jspecify.annotations.NullMarked;
