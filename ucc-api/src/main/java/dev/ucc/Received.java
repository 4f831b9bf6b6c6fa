package dev.ucc;

import org.jspecify.annotations.Nullable;

/**
 * A message with its contents.
 *
 * @param source the sender's rank, or {@link Team#NO_RANK} if that was asked for
 * @param tag the message's tag
 * @param value what was sent
 * @param <T> the type of the contents
 */
public record Received<T extends @Nullable Object>(int source, int tag, T value) {}
