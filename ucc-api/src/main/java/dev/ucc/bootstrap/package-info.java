/**
 * How the ranks of a job meet: one small store, held by the launcher or by rank 0. It carries
 * addresses, agreement and failure notices, and is not on a healthy collective's path.
 */
@NullMarked
package dev.ucc.bootstrap;

import org.jspecify.annotations.NullMarked;
