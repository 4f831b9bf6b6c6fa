/** Runs a job: starts its ranks, watches them, and leaves nothing behind. */
@NullMarked
package dev.ucc.tools.launch;

import org.jspecify.annotations.NullMarked;
