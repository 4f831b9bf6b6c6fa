/**
 * Turns the transports' byte streams into messages: it opens links on first use, frames what is
 * sent, and holds a sender to its credit. Everything here needs the progress lock, and ranks are
 * those of the context's world.
 */
@NullMarked
package dev.ucc.core.link;

import org.jspecify.annotations.NullMarked;
