package dev.ucc.core.context;

import dev.ucc.config.CoreSettings;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.progress.Engine;
import dev.ucc.spi.Encryption;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Settings;
import dev.ucc.spi.TlEnvironment;
import java.util.concurrent.CompletableFuture;

/** What a context offers one transport. Any thread may call it. */
record TransportEnvironment(
    JobInfo job,
    Settings settings,
    JobStore store,
    Engine engine,
    String name,
    boolean loopbackOnly,
    ListenPolicy listenPolicy)
    implements TlEnvironment {
  @Override
  public int rank() {
    return job.rank();
  }

  @Override
  public int size() {
    return job.size();
  }

  @Override
  public int localSize() {
    return job.neighboursBelow(job.size());
  }

  @Override
  public String jobId() {
    return job.id();
  }

  @Override
  public Encryption encryption() {
    return settings.get(CoreSettings.ENCRYPT);
  }

  @Override
  public String describe(int rank) {
    return job.describe(rank);
  }

  @Override
  public void publish(String key, byte[] value) {
    store.publish(name + "/" + key, value);
  }

  @Override
  public CompletableFuture<byte[]> lookup(int rank, String key) {
    return store.lookup(rank, name + "/" + key);
  }

  @Override
  public byte[] sign(byte[] message) {
    return store.secret().sign(name + "/" + jobId(), message);
  }

  @Override
  public void wakeup() {
    engine.signal();
  }

  @Override
  public void peerFailed(int rank, String reason) {
    store.suspect(rank, "was lost over " + name + ": " + reason);
    wakeup();
  }
}
