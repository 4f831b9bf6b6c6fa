/** The command lines of {@code ucc} and {@code uccrun}. */
@NullMarked
package dev.ucc.tools;

import org.jspecify.annotations.NullMarked;
