/**
 * The arithmetic of reductions. {@link dev.ucc.reduce.Reducers} is the way in.
 *
 * <p>Every operation has loops over arrays, which serve any memory a block at a time. The common
 * ones also have kernels that work in place, on the Vector API. All give the same bits.
 *
 * <p>The classes that would repeat for each primitive type are generated from {@code
 * src/build/templates}.
 */
@NullMarked
package dev.ucc.reduce;

import org.jspecify.annotations.NullMarked;
