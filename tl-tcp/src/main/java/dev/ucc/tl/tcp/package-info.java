/**
 * Links over TCP. An {@link dev.ucc.tl.tcp.OutgoingCall} and {@link dev.ucc.tl.tcp.IncomingCalls}
 * make a {@link dev.ucc.tl.tcp.Connection}, which a {@link dev.ucc.tl.tcp.TcpLink} then reads and
 * writes.
 *
 * <p>The package starts no thread. Unless a method says otherwise, call it with the core's progress
 * lock held.
 */
@NullMarked
package dev.ucc.tl.tcp;

import org.jspecify.annotations.NullMarked;
