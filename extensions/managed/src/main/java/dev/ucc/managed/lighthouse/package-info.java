/**
 * The lighthouse's side of the protocol. {@link dev.ucc.managed.lighthouse.Coordinator} holds its
 * rules, with no I/O, so that they can be simulated.
 */
@NullMarked
package dev.ucc.managed.lighthouse;

import org.jspecify.annotations.NullMarked;
