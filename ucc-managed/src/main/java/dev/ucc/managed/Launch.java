package dev.ucc.managed;

import dev.ucc.ConfigException;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.launcher.Detection;
import dev.ucc.bootstrap.launcher.ExitOnFailure;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.core.context.Startup;
import dev.ucc.managed.quorum.QuorumClient;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the settings, a launcher's among them, say about the job that a member joins. */
final class Launch {
  private final Configuration settings;
  private final String lighthouse;
  private final String secret;
  private final int rank;
  private final int size;

  /** Reads all sources of settings, and throws a {@link ConfigException} for a bad one. */
  Launch(Map<String, String> inCode) {
    settings = Startup.catalog(inCode, List.of()).configuration();
    lighthouse = settings.get(CoreSettings.LIGHTHOUSE);
    Detection place = new Detection(settings);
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

  /** Joins the lighthouse. With no name and no count, the launcher's rank and size serve. */
  Referee connect(
      @Nullable String name,
      int expectedMembers,
      int minReplicas,
      long step,
      QuorumContexts contexts) {
    String own = rank >= 0 ? "rank " + rank : "member " + UUID.randomUUID();
    int expected = expectedMembers > 0 ? expectedMembers : size;
    var options =
        new QuorumClient.Options(
            Rendezvous.addresses("UCC_LIGHTHOUSE", lighthouse),
            secret,
            name != null ? name : own,
            step,
            expected > 0 || minReplicas > 1 ? Math.max(expected, minReplicas) : 0,
            settings.get(CoreSettings.TIMEOUT));
    try {
      return new RemoteReferee(QuorumClient.connect(options, contexts::broken));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("build: interrupted while joining the lighthouse " + lighthouse, e);
    }
  }
}
