package dev.ucc.managed;

import dev.ucc.ConfigException;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.launcher.ExitOnFailure;
import dev.ucc.bootstrap.launcher.LauncherDetection;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.context.LocalRank;
import dev.ucc.core.context.Startup;
import dev.ucc.managed.member.MemberListener;
import dev.ucc.managed.member.QuorumClient;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.net.Secret;
import dev.ucc.net.SocketAddresses;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What the settings, a launcher's among them, say about the job that a member joins. */
final class JobEnvironment {
  /** Tells this JVM's members from those of a restarted one. */
  static final long PROCESS = ThreadLocalRandom.current().nextLong();

  private final Configuration settings;
  private final String lighthouse;
  private final String secret;
  private final int rank;
  private final int size;
  private final boolean ownsProcess;

  /** The lighthouse of the managers under one {@code runLocal}. */
  private record LocalLighthouse(Lighthouse lighthouse, String secret) implements Closeable {
    static LocalLighthouse start() {
      String secret = Secret.randomHex(32);
      return new LocalLighthouse(Lighthouse.builder(secret).start(), secret);
    }

    @Override
    public void close() {
      lighthouse.close();
    }
  }

  /** Reads all sources of settings, and throws a {@link ConfigException} for a bad one. */
  JobEnvironment(Map<String, String> inCode) {
    settings = Startup.catalog(inCode, List.of()).configuration();
    LocalRank thread = LocalRank.current();
    if (thread != null && !inCode.containsKey(CoreSettings.LIGHTHOUSE.name())) {
      LocalLighthouse local = thread.shared(LocalLighthouse.class, LocalLighthouse::start);
      lighthouse = SocketAddresses.format(local.lighthouse().address());
      secret = local.secret();
      rank = thread.rank();
      size = thread.size();
      ownsProcess = false;
      return;
    }
    lighthouse = settings.get(CoreSettings.LIGHTHOUSE);
    LauncherDetection place = new LauncherDetection(settings);
    ownsProcess = place.isUccrun() && !inCode.containsKey(CoreSettings.LIGHTHOUSE.name());
    if (place.isUccrun()) {
      ExitOnFailure.install();
    }
    size = place.isLaunched() ? place.size() : 0;
    rank = place.isLaunched() ? place.rank() : -1;
    secret = place.secret();
    boolean launched = size > 1 || (size == 0 && !settings.get(CoreSettings.RENDEZVOUS).isEmpty());
    if (isAlone() && launched) {
      throw new ConfigException(
          "UCC_LIGHTHOUSE is not set, though other variables of a launched job are;"
              + " set it to a lighthouse's host:port, or start the job with uccrun");
    } else if (!isAlone() && secret.isEmpty()) {
      throw new ConfigException(
          "UCC_SECRET is not set, though UCC_LIGHTHOUSE is; set it to the lighthouse's secret");
    }
  }

  boolean isAlone() {
    return lighthouse.isEmpty();
  }

  /** Returns whether uccrun has started this process to be this member. */
  boolean ownsProcess() {
    return ownsProcess;
  }

  boolean willBeRestarted() {
    return ownsProcess && !"0".equals(System.getenv().getOrDefault("UCCRUN_RESTARTS_LEFT", "0"));
  }

  Duration timeout() {
    return settings.get(CoreSettings.TIMEOUT);
  }

  /** Returns how many members the first quorum waits for, given the program's count or 0. */
  int expectedMembers(int given, int minReplicas) {
    int expected = given > 0 ? given : size;
    return expected > 0 || minReplicas > 1 ? Math.max(expected, minReplicas) : 0;
  }

  /** Joins the lighthouse. With no name, the launcher's rank serves. */
  QuorumService connect(
      @Nullable String name, long step, MemberSettings terms, MemberListener listener) {
    String own = rank >= 0 ? "rank " + rank : "member " + UUID.randomUUID();
    var options =
        new QuorumClient.Options(
            Rendezvous.addresses("UCC_LIGHTHOUSE", lighthouse),
            secret,
            settings.get(CoreSettings.ENCRYPT),
            name != null ? name : own,
            step,
            terms,
            settings.get(CoreSettings.WARN_AFTER));
    try {
      return QuorumClient.connect(options, listener);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("build: interrupted while joining the lighthouse " + lighthouse, e);
    }
  }
}
