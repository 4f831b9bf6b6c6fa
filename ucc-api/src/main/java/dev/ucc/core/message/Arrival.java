package dev.ucc.core.message;

import dev.ucc.core.link.Connection;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A message that waits for its receive.
 *
 * @param via the link that it came over, or null if this rank sent it
 * @param data null if the sender has only offered it
 * @param offer the sender's number for an offer
 */
record Arrival(
    Envelope envelope, @Nullable Connection via, @Nullable MemorySegment data, long offer) {}
