package dev.ucc.tools.launch;

import dev.ucc.bootstrap.StoreServer;
import dev.ucc.managed.Lighthouse;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers that the launcher holds for a job: its store and, for managed work, a lighthouse. */
final class JobServices implements AutoCloseable {
  private static final String LIGHTHOUSE = "UCC_LIGHTHOUSE";
  private static final String SECRET = "UCC_SECRET";

  /** Repeats the address, so that a job within a job does not take that lighthouse for a user's. */
  private static final String EMBEDDED = "UCCRUN_LIGHTHOUSE";

  private final StoreServer store;
  private final @Nullable Lighthouse lighthouse;

  private JobServices(StoreServer store, @Nullable Lighthouse lighthouse) {
    this.store = store;
    this.lighthouse = lighthouse;
  }

  /** Starts the servers on loopback. A job with the user's lighthouse takes the user's secret. */
  static JobServices start(Job job) {
    if (namesLighthouse(job.invocation())) {
      return new JobServices(StoreServer.onLoopback(job.ranks(), secret(job.invocation())), null);
    }
    StoreServer store = StoreServer.onLoopback(job.ranks());
    try {
      String secret = Objects.requireNonNull(store.environment(0).get(SECRET));
      return new JobServices(store, Lighthouse.builder(secret).start());
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private static boolean namesLighthouse(Invocation invocation) {
    Optional<String> named =
        invocation.property("ucc.lighthouse").or(() -> invocation.variable(LIGHTHOUSE));
    return !named.orElse("").isBlank() && !named.equals(invocation.variable(EMBEDDED));
  }

  private static String secret(Invocation invocation) {
    String secret = invocation.variable(SECRET).orElse("").strip();
    if (secret.isEmpty()) {
      throw new LaunchException(
          LaunchException.MISUSE,
          "UCC_LIGHTHOUSE names a lighthouse, so UCC_SECRET must hold its secret");
    }
    return secret;
  }

  StoreServer store() {
    return store;
  }

  /** Returns the variables by which a rank finds the servers. */
  Map<String, String> environment(int rank) {
    Map<String, String> variables = new HashMap<>(store.environment(rank));
    if (lighthouse != null) {
      String address = HostAndPort.format(lighthouse.address());
      variables.put(LIGHTHOUSE, address);
      variables.put(EMBEDDED, address);
    }
    return variables;
  }

  @Override
  public void close() {
    if (lighthouse != null) {
      lighthouse.close();
    }
    store.close();
  }
}
