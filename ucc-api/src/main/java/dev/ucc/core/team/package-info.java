/**
 * A team's life: putting its parts together, splitting, allocation and closing. Everything here
 * needs the progress lock, but for the methods of {@link dev.ucc.Team}, which take it.
 */
@NullMarked
package dev.ucc.core.team;

import org.jspecify.annotations.NullMarked;
