/**
 * Checks, numbers, selects and runs a team's collectives. {@link dev.ucc.core.collective.CallQueue}
 * is the way in. Everything here needs the progress lock, unless it says otherwise.
 */
@NullMarked
package dev.ucc.core.collective;

import org.jspecify.annotations.NullMarked;
