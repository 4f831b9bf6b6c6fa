/**
 * Whether a team has failed, and why: deadlines, mismatches, deaths and the first cause. Each team
 * has one {@link dev.ucc.core.failure.FailureDetector}, which sees its pending operations through
 * {@link dev.ucc.core.failure.WatchedCalls} and {@link dev.ucc.core.failure.WatchedMessages}.
 * Everything here needs the progress lock, unless it says otherwise.
 */
@NullMarked
package dev.ucc.core.failure;

import org.jspecify.annotations.NullMarked;
