/** Turns what the user calls PROGRAM into the command that starts a rank. */
@NullMarked
package dev.ucc.tools.program;

import org.jspecify.annotations.NullMarked;
