package dev.ucc.core.collective;

import dev.ucc.spi.TlTask;
import org.jspecify.annotations.Nullable;

/**
 * An algorithm on a transport, ready to run a team's calls.
 *
 * @param messenger what carries a shared algorithm's messages; a transport's own has none
 */
record Runner(
    String transport,
    String algorithm,
    TlTask task,
    @Nullable CallMessenger messenger,
    CallCounts.Counter calls) {}
