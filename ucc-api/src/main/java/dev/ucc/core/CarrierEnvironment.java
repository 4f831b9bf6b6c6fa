package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlEnvironment;
import java.util.concurrent.CompletableFuture;

/** What a context offers one transport. Any thread may call it. */
record CarrierEnvironment(CoreContext context, String name, boolean loopbackOnly)
    implements TlEnvironment {
  @Override
  public int rank() {
    return context.job.rank();
  }

  @Override
  public int size() {
    return context.job.size();
  }

  @Override
  public String jobId() {
    return context.job.id();
  }

  @Override
  public Settings settings() {
    return context.catalog.configuration();
  }

  @Override
  public String describe(int rank) {
    return context.job.describe(rank);
  }

  @Override
  public void publish(String key, byte[] value) {
    context.coordinator.publish(name + "/" + key, value);
  }

  @Override
  public CompletableFuture<byte[]> lookup(int rank, String key) {
    return context.coordinator.lookup(rank, name + "/" + key);
  }

  @Override
  public byte[] sign(byte[] message) {
    return context.coordinator.secret().sign(name + "/" + jobId(), message);
  }

  @Override
  public void wakeup() {
    context.engine.signal();
  }

  @Override
  public void peerFailed(int rank, String reason) {
    context.rounds.report(new Message.Died(rank, "was lost over " + name + ": " + reason));
    wakeup();
  }
}
