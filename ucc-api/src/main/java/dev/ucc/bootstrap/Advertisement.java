package dev.ucc.bootstrap;

import dev.ucc.monitor.JobFile;
import dev.ucc.net.Quietly;
import dev.ucc.net.SocketAddresses;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a store known to {@code ucc status}, once its job has lasted long enough to be asked about.
 * A job runs all the same if that fails. Use on the store's thread, and to close after that.
 */
final class Advertisement {
  private static final long DELAY_NANOS = 700_000_000;

  private final long startNanos = System.nanoTime();
  private final String program;
  private final String lighthouse;
  private boolean tried;
  private @Nullable Path file;

  Advertisement(String program, String lighthouse) {
    this.program = program;
    this.lighthouse = lighthouse;
  }

  /** Returns the milliseconds until it is due, which are 0 if it is, and -1 once it is out. */
  long dueMillis() {
    return tried
        ? -1
        : Math.max(0, Math.ceilDiv(startNanos + DELAY_NANOS - System.nanoTime(), 1_000_000));
  }

  /** Takes the store's address, or none if it has stopped listening. */
  void publish(List<InetSocketAddress> addresses, String secret) {
    tried = true;
    try {
      if (!addresses.isEmpty()) {
        file =
            new JobFile(
                    ProcessHandle.current().pid(),
                    program,
                    SocketAddresses.format(addresses.getFirst()),
                    lighthouse,
                    secret)
                .publish();
      }
    } catch (IOException _) {
      // ucc status explains a folder that is not private, and takes an address instead.
    }
  }

  void close() {
    if (file != null) {
      Path published = file;
      Quietly.close(() -> Files.deleteIfExists(published));
    }
  }
}
