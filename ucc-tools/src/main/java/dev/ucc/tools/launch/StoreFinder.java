package dev.ucc.tools.launch;

import dev.ucc.net.FrameClient;
import dev.ucc.net.Service;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.TimeUnit;

/** Finds which of the store's addresses answers from this host, so that no rank has to. */
final class StoreFinder {
  private static final long LIMIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  private StoreFinder() {}

  /** Tries all at once, and returns the first at which the store proves that it is this job's. */
  static InetSocketAddress find(AgentSetup setup) throws IOException, InterruptedException {
    List<InetSocketAddress> addresses =
        ListenPolicy.dialable(
            setup.storeAddresses().stream().map(HostAndPort::parse).toList(), setup.network());
    CompletionService<InetSocketAddress> attempts =
        new ExecutorCompletionService<>(
            task -> Thread.ofPlatform().name("uccrun-find-store").daemon().start(task));
    for (InetSocketAddress address : addresses) {
      var _ = attempts.submit(() -> attempt(address, setup.secret()));
    }
    StringJoiner failures = new StringJoiner("; ");
    failures.setEmptyValue("it has only this host's own addresses " + setup.storeAddresses());
    for (int left = addresses.size(); left > 0; left--) {
      try {
        return attempts.take().get();
      } catch (ExecutionException e) {
        failures.add(e.getCause() instanceof Exception cause ? cause.getMessage() : e.toString());
      }
    }
    throw new LaunchException(
        LaunchException.FAILURE,
        "it cannot reach the launcher: "
            + failures
            + ". UCC_TL_TCP_IFACE and UCC_TL_TCP_PORT_RANGE say where the launcher listens");
  }

  private static InetSocketAddress attempt(InetSocketAddress address, String secret)
      throws IOException, InterruptedException {
    FrameClient.probe(Service.STORE, List.of(address), secret, LIMIT_NANOS);
    return address;
  }
}
