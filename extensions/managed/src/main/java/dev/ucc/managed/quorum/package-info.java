/**
 * The lighthouse and its members: who takes part in a step, and whether it commits. {@code
 * docs/quorum.md} gives the rules and why they are safe.
 */
@NullMarked
package dev.ucc.managed.quorum;

import org.jspecify.annotations.NullMarked;
