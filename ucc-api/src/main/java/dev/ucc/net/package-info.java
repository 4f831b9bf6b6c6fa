/**
 * Connections between a job's processes, for the store, the lighthouse and the transport {@code
 * tcp}. A {@link dev.ucc.net.Dialer} and an {@link dev.ucc.net.Acceptor} run one {@link
 * dev.ucc.net.Handshake} over any kind of non-blocking socket. It starts a {@link
 * dev.ucc.net.TlsStream} if the caller asks. The store and the lighthouse then exchange frames.
 */
@NullMarked
package dev.ucc.net;

import org.jspecify.annotations.NullMarked;
