/**
 * What members and the lighthouse say to each other and store. See docs/internals/quorum.md for the
 * rules.
 */
@NullMarked
package dev.ucc.managed.protocol;

import org.jspecify.annotations.NullMarked;
