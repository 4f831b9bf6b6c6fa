package dev.ucc.managed;

import static dev.ucc.managed.step.Require.given;

import dev.ucc.UccException;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.context.Startup;
import dev.ucc.managed.lighthouse.LighthouseServer;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.step.Require;
import dev.ucc.spi.ListenPolicy;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator of one managed job: it forms each step's quorum and decides whether the step
 * commits. It holds no model. One that is started again on the same address, with the same secret,
 * goes on with the job; the members reconnect by themselves. See {@link Builder#stateDirectory}.
 *
 * {@snippet :
 * try (Lighthouse lighthouse = Lighthouse.builder(secret).minReplicas(2).start()) {
 *   runMembers(lighthouse.address(), secret);
 * }
 * }
 *
 * <p>It runs on one daemon thread. Thread-safe.
 */
public final class Lighthouse implements AutoCloseable {
  private final LighthouseServer server;

  private Lighthouse(LighthouseServer server) {
    this.server = server;
  }

  /** Starts to describe a lighthouse that admits holders of the secret. */
  public static Builder builder(String secret) {
    return new Builder(checked(secret));
  }

  /**
   * Asks a running lighthouse for its status, without joining its job.
   *
   * @throws UccException if none with this secret answers there in time, or the thread is
   *     interrupted, which it then stays
   */
  public static Status status(InetSocketAddress address, String secret, Duration timeout) {
    try {
      return new LighthouseStatus(
          LighthouseServer.query(
              given(address, "status: the address"),
              checked(secret),
              Startup.catalog(Map.of(), List.of()).configuration().get(CoreSettings.ENCRYPT),
              positiveNanos("status", timeout)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("interrupted while asking the lighthouse", e);
    }
  }

  /** Returns where the job stands now. */
  public Status status() {
    return new LighthouseStatus(server.snapshot());
  }

  /** Returns the address that it listens on, with the port that it got. */
  public InetSocketAddress address() {
    return server.address();
  }

  /** Stops. Members lose their open step, and wait for a lighthouse up to their timeout. */
  @Override
  public void close() {
    server.close();
  }

  private static String checked(String secret) {
    if (given(secret, "the lighthouse's secret").isEmpty()) {
      throw new IllegalArgumentException("the lighthouse's secret must not be empty");
    }
    return secret;
  }

  private static long positiveNanos(String name, Duration time) {
    return TimeUnit.NANOSECONDS.convert(Require.positive(time, name + ": the time"));
  }

  /** Describes a lighthouse. Not thread-safe. */
  public static final class Builder {
    private final String secret;
    private @Nullable InetSocketAddress address;
    private @Nullable Path stateDirectory;
    private boolean newJob;
    private int minReplicas = Limits.DEFAULT.minReplicas();
    private long joinTimeoutNanos = Limits.DEFAULT.joinTimeoutNanos();
    private long heartbeatTimeoutNanos = Limits.DEFAULT.heartbeatTimeoutNanos();

    private Builder(String secret) {
      this.secret = secret;
    }

    /**
     * Sets where to listen; port 0 takes a free one. The default is a loopback port, within {@code
     * UCC_TL_TCP_PORT_RANGE} if that is set.
     */
    public Builder address(InetSocketAddress address) {
      this.address = given(address, "address: the address");
      return this;
    }

    /**
     * Keeps the job's past in a file in this folder, which is named for the port and the secret.
     * Without one, a restarted lighthouse knows only what the members that return can tell it.
     */
    public Builder stateDirectory(Path directory) {
      stateDirectory = given(directory, "stateDirectory: the path");
      return this;
    }

    /** Forgets the job that an earlier lighthouse has recorded in the state directory. */
    public Builder newJob() {
      newJob = true;
      return this;
    }

    /** Sets the least number of members in a quorum. The default is 1. */
    public Builder minReplicas(int minReplicas) {
      Require.atLeast(1, minReplicas, "minReplicas: the count");
      this.minReplicas = minReplicas;
      return this;
    }

    /**
     * Sets how long a quorum waits for live members that have not asked for it, and the first one
     * for all ranks of a launched job. It may be zero. The default is 60 s.
     */
    public Builder joinTimeout(Duration timeout) {
      if (given(timeout, "joinTimeout: the time").isNegative()) {
        throw new IllegalArgumentException(
            "joinTimeout: the time is " + timeout + "; it must be zero or more");
      }
      joinTimeoutNanos = TimeUnit.NANOSECONDS.convert(timeout);
      return this;
    }

    /**
     * Sets how long a member may be silent before it counts as dead. Keep it above the longest
     * pause of a member's JVM. A closed connection counts at once. The default is 5 s.
     */
    public Builder heartbeatTimeout(Duration timeout) {
      heartbeatTimeoutNanos = positiveNanos("heartbeatTimeout", timeout);
      return this;
    }

    /**
     * Starts a lighthouse, which is listening when this returns.
     *
     * @throws UccException if it cannot listen on the address, or cannot read or keep its file
     */
    public Lighthouse start() {
      Limits limits = new Limits(minReplicas, joinTimeoutNanos, heartbeatTimeoutNanos);
      try {
        boolean knownPort = address != null && address.getPort() != 0;
        var earlier = new LighthouseServer.Predecessors(knownPort, stateDirectory, newJob);
        return new Lighthouse(new LighthouseServer(listen(), secret, limits, earlier));
      } catch (IOException e) {
        String where =
            address == null ? "loopback" : address.getHostString() + ":" + address.getPort();
        throw new UccException(
            "the lighthouse cannot listen on " + where + ": " + e.getMessage(), e);
      }
    }

    private List<ServerSocketChannel> listen() throws IOException {
      if (address == null) {
        return Startup.catalog(Map.of(), List.of()).listenPolicy().listen(true);
      }
      if (address.isUnresolved()) {
        throw new IOException("the host name is unknown");
      }
      return List.of(ListenPolicy.listenOn(address));
    }
  }

  /** A lighthouse's view at one moment. Its {@code toString} is a report for people, in lines. */
  public interface Status {
    /** Returns the id of the last quorum that this lighthouse formed, or 0. */
    long quorumId();

    /** Returns the number of steps in the job's state. */
    long step();

    /** Returns the names of the connected members, sorted. */
    List<String> members();

    /** Returns the names in the quorum, sorted; none if it is broken and no new one has formed. */
    List<String> quorum();

    /** Returns what a quorum or a decision is waiting for, or an empty text. */
    String waitingFor();
  }
}
