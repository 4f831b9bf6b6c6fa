/** The user's state on its way to a peer or a checkpoint, and back. */
@NullMarked
package dev.ucc.managed.state;

import org.jspecify.annotations.NullMarked;
