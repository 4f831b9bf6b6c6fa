/** A member's side of the protocol: it asks for quorums, votes, and stays connected. */
@NullMarked
package dev.ucc.managed.member;

import org.jspecify.annotations.NullMarked;
