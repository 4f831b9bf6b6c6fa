/**
 * The collectives that the kit tries, their inputs, and the sequential reference for their results.
 */
@NullMarked
package dev.ucc.kit.cases;

import org.jspecify.annotations.NullMarked;
