/** A rank's life: joining the job, loading the transports, and closing. */
@NullMarked
package dev.ucc.core.context;

import org.jspecify.annotations.NullMarked;
