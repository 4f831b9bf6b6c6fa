package dev.ucc.tl.tcp;

import dev.ucc.spi.Link;
import dev.ucc.spi.TlContext;
import dev.ucc.spi.TlEnvironment;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Stands in for a {@link Network} until the first link, so that other jobs never load Netty. */
final class TcpContext implements TlContext {
  private final TlEnvironment environment;
  private final Backend backend;
  private final LongSupplier clockNanos;
  private final AtomicBoolean woken = new AtomicBoolean();
  private volatile @Nullable Network network;
  private boolean closed;

  TcpContext(TlEnvironment environment, Backend backend, LongSupplier clockNanos) {
    this.environment = environment;
    this.backend = backend;
    this.clockNanos = clockNanos;
  }

  @Override
  public Link connect(int peer) throws IOException {
    if (peer < 0 || peer >= environment.size() || peer == environment.rank()) {
      throw new IllegalArgumentException(
          "connect: %d is not a peer of rank %d in this job of %d"
              .formatted(peer, environment.rank(), environment.size()));
    }
    if (closed) {
      throw new IOException("the tcp transport is closed");
    }
    Network current = network;
    if (current == null) {
      current = new Network(environment, backend.open(woken), clockNanos);
      network = current;
    }
    return current.connect(peer);
  }

  @Override
  public int progress() {
    Network current = network;
    return current == null ? 0 : current.progress();
  }

  @Override
  public boolean sleep(long maxNanos) {
    Network current = network;
    if (current == null) {
      return false;
    }
    current.sleep(maxNanos);
    return true;
  }

  @Override
  public void wakeup() {
    woken.set(true);
    Network current = network;
    if (current != null) {
      current.wakeup();
    }
  }

  @Override
  public void close() {
    closed = true;
    Network current = network;
    network = null;
    if (current != null) {
      current.close();
    }
  }
}
