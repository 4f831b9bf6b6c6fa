/**
 * What all other parts of the core share: the job's ranks, a team's members, the store, the loaded
 * transports and devices, the log, and the checks of arguments.
 */
@NullMarked
package dev.ucc.core.job;

import org.jspecify.annotations.NullMarked;
