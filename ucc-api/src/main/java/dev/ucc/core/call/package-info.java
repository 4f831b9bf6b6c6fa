/** Checks a collective's arguments, and turns them into byte ranges and a signature. */
@NullMarked
package dev.ucc.core.call;

import org.jspecify.annotations.NullMarked;
