package dev.ucc.core.link;

import org.jspecify.annotations.Nullable;

/**
 * One small frame that belongs to no stream. Whoever sends notes must bound them.
 *
 * @param onWritten runs once the link has taken all of it
 */
@SuppressWarnings("ArrayRecordComponent") // Notes are never compared, and nobody changes a body.
public record Note(
    long team,
    long word0,
    long word1,
    long word2,
    long blockBytes,
    byte[] body,
    @Nullable Runnable onWritten) {
  public static final int MAX_BODY_BYTES = 64 * 1024;
}
