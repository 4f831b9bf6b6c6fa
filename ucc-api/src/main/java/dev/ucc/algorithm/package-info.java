/**
 * The collectives that every transport with links gets. An {@link
 * dev.ucc.algorithm.schedule.Algorithm} is straight-line code that writes sends, receives and
 * arithmetic into a schedule, for one bounded piece of the data at a time; a {@link
 * dev.ucc.algorithm.schedule.ScheduleTask} runs that without blocking.
 *
 * <p>In the costs, p is the number of ranks and n the bytes of the larger buffer.
 */
@NullMarked
package dev.ucc.algorithm;

import org.jspecify.annotations.NullMarked;
