package dev.ucc.tools.launch;

import dev.ucc.bootstrap.StoreServer;
import dev.ucc.managed.lighthouse.LighthouseServer;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.net.SocketAddresses;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.tools.program.Invocation;
import dev.ucc.tools.program.LaunchException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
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
  private final List<InetSocketAddress> lighthouseAddresses = new ArrayList<>();
  private @Nullable LighthouseServer lighthouse;

  private JobServices(StoreServer store) {
    this.store = store;
  }

  /** Starts the servers. A job with the user's lighthouse takes the user's secret. */
  static JobServices start(Job job, ListenPolicy policy, boolean loopbackOnly) throws IOException {
    Limits limits = job.recovery().lighthouse();
    if (namesLighthouse(job.invocation())) {
      if (!limits.equals(Limits.DEFAULT) && job.observation().debugRank() < 0) {
        throw new LaunchException(
            LaunchException.MISUSE,
            "UCC_LIGHTHOUSE names a lighthouse, so give that one the minimum and the timeouts");
      }
      return new JobServices(
          StoreServer.start(policy, loopbackOnly, job.ranks(), usersSecret(job.invocation())));
    }
    if (limits.minReplicas() > job.ranks()) {
      throw new LaunchException(
          LaunchException.MISUSE,
          "--min-replicas is %s, but the job has only %s ranks"
              .formatted(limits.minReplicas(), job.ranks()));
    }
    JobServices services = new JobServices(StoreServer.start(policy, loopbackOnly, job.ranks()));
    try {
      List<ServerSocketChannel> listeners = policy.listen(loopbackOnly);
      for (ServerSocketChannel listener : listeners) {
        services.lighthouseAddresses.add((InetSocketAddress) listener.getLocalAddress());
      }
      services.lighthouse =
          new LighthouseServer(
              listeners, services.secret(), limits, LighthouseServer.Predecessors.NONE);
      return services;
    } catch (IOException e) {
      services.close();
      throw new LaunchException(
          LaunchException.FAILURE, "the job's lighthouse cannot start: " + e.getMessage());
    }
  }

  private static boolean namesLighthouse(Invocation invocation) {
    Optional<String> named =
        invocation.property("ucc.lighthouse").or(() -> invocation.variable(LIGHTHOUSE));
    return !named.orElse("").isBlank() && !named.equals(invocation.variable(EMBEDDED));
  }

  private static String usersSecret(Invocation invocation) {
    String secret = invocation.variable(SECRET).orElse("").strip();
    if (secret.isEmpty()) {
      throw new LaunchException(
          LaunchException.MISUSE,
          "UCC_LIGHTHOUSE names a lighthouse, so UCC_SECRET must hold its secret");
    }
    return secret;
  }

  /** Returns where the launcher's own lighthouse listens, if it has one. */
  Optional<InetSocketAddress> lighthouseAddress() {
    return lighthouseAddresses.isEmpty()
        ? Optional.empty()
        : Optional.of(lighthouseAddresses.getFirst());
  }

  StoreServer store() {
    return store;
  }

  /** Returns whether the ranks are a lighthouse's members, which can do without each other. */
  boolean isManaged() {
    return !store.isUsed() && (lighthouse == null || lighthouse.hasHadMembers());
  }

  /** Returns whether a managed job's state is lost, so that no restart can help. */
  boolean hasLostState() {
    return lighthouse != null && lighthouse.hasLostState();
  }

  /** Tells the servers of a rank that will not come back. */
  void rankEnded(int rank, String how, boolean succeeded) {
    store.rankExited(rank, how);
    if (succeeded && lighthouse != null && lighthouse.hasHadMembers()) {
      lighthouse.memberSucceeded();
    }
  }

  String secret() {
    return Objects.requireNonNull(store.environment(0).get(SECRET));
  }

  /** Returns the variables by which a rank finds the servers, given the store's address for it. */
  Map<String, String> environment(int rank, InetSocketAddress storeAddress) {
    Map<String, String> variables = new HashMap<>(store.environment(rank));
    variables.put("UCC_RENDEZVOUS", SocketAddresses.format(storeAddress));
    if (lighthouse != null) {
      InetSocketAddress beside = lighthouseAddresses.getFirst();
      for (InetSocketAddress address : lighthouseAddresses) {
        if (address.getAddress().equals(storeAddress.getAddress())) {
          beside = address;
        }
      }
      variables.put(LIGHTHOUSE, SocketAddresses.format(beside));
      variables.put(EMBEDDED, SocketAddresses.format(beside));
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
