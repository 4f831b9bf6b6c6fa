/**
 * Who drives the transports, and how threads wait. {@link dev.ucc.core.progress.Engine} is the way
 * in.
 */
@NullMarked
package dev.ucc.core.progress;

import org.jspecify.annotations.NullMarked;
