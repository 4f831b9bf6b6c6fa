/** One step's quorum, as a context and teams that calls can run on. */
@NullMarked
package dev.ucc.managed.step;

import org.jspecify.annotations.NullMarked;
