/**
 * What the shared algorithms are built from: steps of send, receive and reduce, and the task that
 * runs them.
 */
@NullMarked
package dev.ucc.algorithm.schedule;

import org.jspecify.annotations.NullMarked;
