/** Merges the output of many ranks, so that their lines stay whole. */
@NullMarked
package dev.ucc.tools.output;

import org.jspecify.annotations.NullMarked;
