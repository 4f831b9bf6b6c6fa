/**
 * How the ranks of a job meet: one small store, held by the launcher or by rank 0. It carries
 * addresses, agreement and failure notices, and is not on a healthy collective's path.
 *
 * <p>Only holders of the job's secret are admitted; what follows the handshake is not encrypted. A
 * key has at most 256 characters, a value 64 KiB, and a rank's message 1 MiB. A connection has 10 s
 * to prove itself, and at most 256 wait to do so: one more pushes out the oldest.
 */
@NullMarked
package dev.ucc.bootstrap;

import org.jspecify.annotations.NullMarked;
