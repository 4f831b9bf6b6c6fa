package dev.ucc.tools.status;

import dev.ucc.UccException;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.managed.lighthouse.LighthouseServer;
import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.Encryption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;

/** Asks a job's servers for its status. Thread-safe. */
public record StatusSource(
    String title,
    Optional<InetSocketAddress> store,
    Optional<InetSocketAddress> lighthouse,
    String secret,
    Encryption encryption) {
  private static final long LIMIT_NANOS = 10_000_000_000L;

  /** Returns the source at an address, be that a store's or a lighthouse's. */
  public static StatusSource at(InetSocketAddress address, String secret, Encryption encryption)
      throws InterruptedException {
    String title = "the job at " + SocketAddresses.format(address);
    try {
      var _ = LighthouseServer.query(address, secret, encryption, LIMIT_NANOS);
      return new StatusSource(title, Optional.empty(), Optional.of(address), secret, encryption);
    } catch (UccException _) {
      return new StatusSource(title, Optional.of(address), Optional.empty(), secret, encryption);
    }
  }

  /** Returns the status now. A lighthouse that has members speaks for the job. */
  public JobStatus read(boolean stacks) throws IOException, InterruptedException {
    if (lighthouse.isPresent()) {
      try {
        Snapshot snapshot =
            LighthouseServer.query(lighthouse.get(), secret, encryption, LIMIT_NANOS);
        if (store.isEmpty() || !snapshot.rows().isEmpty()) {
          return new JobStatus(
              title,
              LighthouseServer.inspect(lighthouse.get(), secret, encryption, stacks, LIMIT_NANOS),
              Optional.of(snapshot));
        }
      } catch (UccException e) {
        throw new IOException(e.getMessage(), e);
      }
    }
    return new JobStatus(
        title,
        StoreClient.inspect(store.orElseThrow(), secret, encryption, stacks, LIMIT_NANOS),
        Optional.empty());
  }

  /** Leaves out the secret. */
  @Override
  public String toString() {
    return title;
  }
}
