/**
 * Links over TCP. A {@link dev.ucc.tl.tcp.Dialer} and a {@link dev.ucc.tl.tcp.Listener} make a
 * {@link dev.ucc.tl.tcp.Connection}, which a {@link dev.ucc.tl.tcp.TcpLink} then reads and writes.
 *
 * <p>The package starts no thread. Unless a method says otherwise, call it with the core's progress
 * lock held.
 */
@NullMarked
package dev.ucc.tl.tcp;

import org.jspecify.annotations.NullMarked;
