package com.example.uds;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One rank's state: a selector to sleep on, which the first link opens. */
final class UdsContext implements TlContext {
  private final TlEnvironment environment;

  /** Volatile for {@link #wakeup}, the one method that runs without the core's lock. */
  private volatile @Nullable Selector selector;

  UdsContext(TlEnvironment environment) {
    this.environment = environment;
  }

  @Override
  public Link connect(int peer) throws IOException {
    Selector current = selector;
    if (current == null) {
      current = Selector.open();
      selector = current;
      current.wakeup(); // A wakeup that came before there was a selector must not be lost.
    }
    Dial dial =
        environment.rank() < peer
            ? new Dial.Listening(environment, peer)
            : new Dial.Calling(environment, peer);
    return new UdsLink(dial, current);
  }

  @Override
  public boolean sleep(long maxNanos) {
    Selector current = selector;
    // A selector counts in milliseconds, and takes 0 to mean for ever.
    long millis = TimeUnit.NANOSECONDS.toMillis(maxNanos);
    if (current == null || millis == 0) {
      return false;
    }
    try {
      // Room to write ends one sleep only, since the core may have nothing more to write.
      current.select(
          key -> key.interestOps(key.isWritable() ? SelectionKey.OP_READ : key.interestOps()),
          millis);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public void wakeup() {
    Selector current = selector;
    if (current != null) {
      current.wakeup();
    }
  }

  @Override
  public void close() {
    UdsLink.closeQuietly(selector);
  }
}
