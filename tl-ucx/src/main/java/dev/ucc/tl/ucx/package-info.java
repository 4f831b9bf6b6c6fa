/**
 * The transport {@code ucx}. A {@code UcxContext} has one {@code UcxWorker}, made on first use, and
 * a {@code UcxLink} with one endpoint for each peer. {@code Ucp} binds the library.
 *
 * <p>A user's thread calls UCX too, when it closes an arena, so everything here locks the worker.
 */
@NullMarked
package dev.ucc.tl.ucx;

import org.jspecify.annotations.NullMarked;
