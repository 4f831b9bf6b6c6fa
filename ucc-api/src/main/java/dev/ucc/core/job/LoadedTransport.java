package dev.ucc.core.job;

import dev.ucc.spi.TlContext;
import dev.ucc.spi.Transport;

/** A transport that is enabled and available on this rank. */
public final class LoadedTransport {
  private final Transport transport;
  private final TlContext context;
  private boolean used;

  public LoadedTransport(Transport transport, TlContext context) {
    this.transport = transport;
    this.context = context;
  }

  public Transport transport() {
    return transport;
  }

  public String name() {
    return transport.name();
  }

  public TlContext context() {
    return context;
  }

  /** Returns whether it has a link or a team, so that a waiter must watch it. */
  public boolean isUsed() {
    return used;
  }

  public void markUsed() {
    used = true;
  }
}
