/**
 * What programs call. Start with {@link dev.ucc.Ucc} and {@link dev.ucc.Team}.
 *
 * <p>A program may implement these interfaces, to wrap a team or to stand in for one. Later
 * releases add only default methods to them.
 */
@NullMarked
package dev.ucc;

import org.jspecify.annotations.NullMarked;
