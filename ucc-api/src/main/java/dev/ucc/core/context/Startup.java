package dev.ucc.core.context;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.ConfigException;
import dev.ucc.Context;
import dev.ucc.PeerFailedException;
import dev.ucc.UccException;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.OpenFiles;
import dev.ucc.bootstrap.OwnRendezvous;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.bootstrap.launcher.Detection;
import dev.ucc.bootstrap.launcher.ExitOnFailure;
import dev.ucc.bootstrap.launcher.JoinDeadline;
import dev.ucc.bootstrap.launcher.LaunchedMeeting;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import dev.ucc.config.Words;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.RankInfo;
import dev.ucc.core.selection.Catalog;
import dev.ucc.spi.Transport;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the settings, meets the other ranks, and makes a context. Any thread may call this. */
public final class Startup {
  private static final long ROLL_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** A caller's own rank, size and out-of-band allgather. */
  public record Meeting(int rank, int size, Function<byte[], List<byte[]>> allgather) {
    public Meeting {
      if (size < 1 || size >= 1 << 24) {
        throw Checks.bad("join", "the size is " + size + "; it must be from 1 to 16777215");
      }
      Checks.rank("join", "rank", rank, size);
    }
  }

  private Startup() {}

  /** Finds the transports, and reads the settings. */
  public static Catalog catalog(Map<String, String> settings, List<Transport> transports) {
    return catalog(Sources.ofProcess(settings), transports);
  }

  static Catalog catalog(Sources sources, List<Transport> transports) {
    return Catalog.load(sources, transports, Algorithms.SHARED, Algorithms.HIERARCHICAL);
  }

  /** Joins through a meeting or, without one, as the launcher's variables say. */
  public static Context join(
      Map<String, String> settings,
      Map<String, String> defaults,
      List<Transport> transports,
      @Nullable Meeting meeting) {
    var _ = OpenFiles.limit();
    try {
      Catalog catalog = catalog(Sources.ofProcess(settings).withDefaults(defaults), transports);
      if (meeting != null) {
        return join(
            catalog,
            OwnRendezvous.meet(
                meeting.rank(), meeting.size(), catalog.listenPolicy(), meeting.allgather()));
      }
      CoreContext context = join(catalog, asLaunched(catalog));
      context.compareCallsAtExit();
      return context;
    } catch (UccException e) {
      String message = String.valueOf(e.getMessage());
      String explained = OpenFiles.explain(message);
      throw explained.equals(message) ? e : new UccException(explained, e);
    }
  }

  private static Rendezvous asLaunched(Catalog catalog) {
    Configuration settings = catalog.configuration();
    Detection place = new Detection(settings);
    place.checkNotChildOfRank();
    if (place.isUccrun()) {
      ExitOnFailure.install();
    }
    Rendezvous ready = LaunchedMeeting.unneeded(place);
    if (ready != null) {
      return ready;
    }
    Level trace = settings.get(CoreSettings.COLL_TRACE);
    if (trace != Level.OFF) {
      Log.logger().log(trace, "init: " + place);
    }
    return LaunchedMeeting.hold(
        place, catalog.listenPolicy(), new JoinDeadline(settings, Log::warn, Log::time));
  }

  static CoreContext join(Catalog catalog, Rendezvous rendezvous) {
    StoreClient client = null;
    CoreContext context = null;
    try {
      RankInfo info = RankInfo.own(catalog);
      JobInfo job;
      if (rendezvous.size() == 1) {
        String id =
            Long.toHexString(info.pid()).concat("-").concat(Long.toHexString(System.nanoTime()));
        job = new JobInfo(id, 0, List.of(info));
      } else {
        client = connect(rendezvous, catalog.configuration());
        client.send(new Message.Join(rendezvous.rank(), rendezvous.size(), info.encode()));
        job = awaitAll(client, rendezvous, catalog.configuration());
        job.checkAgreed();
      }
      for (String warning : catalog.configuration().warnings()) {
        if (job.isFirstToWarn(warning)) {
          Log.warn(warning);
        }
      }
      context =
          new CoreContext(catalog, job, rendezvous, new JobStore(client, job, rendezvous.holder()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("init: interrupted while waiting for the other ranks", e);
    } finally {
      if (context == null) {
        if (client != null) {
          client.close();
        }
        rendezvous.release(() -> true);
      }
    }
    context.open();
    return context;
  }

  private static StoreClient connect(Rendezvous rendezvous, Configuration settings)
      throws InterruptedException {
    long limit = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.TIMEOUT));
    long patience = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.WARN_AFTER));
    Duration hostTimeout = settings.get(CoreSettings.HOST_TIMEOUT);
    if (rendezvous.holder() >= 0) {
      // A rank announces its store only once that listens, so no answer means a cut or a death.
      limit = Math.min(limit, TimeUnit.NANOSECONDS.convert(hostTimeout));
    }
    long start = System.nanoTime();
    try {
      return StoreClient.connect(rendezvous, Math.min(limit, patience), hostTimeout);
    } catch (UccException e) {
      long waited = System.nanoTime() - start;
      if (waited < patience || waited >= limit) {
        throw e;
      }
      Log.warn(e.getMessage() + "; still trying after " + Log.time(patience));
      return StoreClient.connect(rendezvous, limit - waited, hostTimeout);
    }
  }

  private static JobInfo awaitAll(StoreClient client, Rendezvous rendezvous, Configuration settings)
      throws InterruptedException {
    long limit = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.TIMEOUT));
    long patience = TimeUnit.NANOSECONDS.convert(settings.get(CoreSettings.WARN_AFTER));
    Message answer = client.poll(Math.min(limit, patience));
    if (answer == null && patience < limit) {
      answer = roll(client);
      if (answer == null || answer instanceof Message.Absent) {
        Log.warn("init: still waiting after " + Log.time(patience) + ": " + missing(answer));
        answer = client.poll(limit - patience);
      }
    }
    answer = answer == null ? roll(client) : answer;
    if (answer instanceof Message.Joined joined) {
      List<RankInfo> infos = new ArrayList<>();
      for (byte[] info : joined.cards()) {
        infos.add(RankInfo.decode(info));
      }
      return new JobInfo(joined.jobId(), rendezvous.rank(), infos);
    } else if (answer instanceof Message.Refused refused) {
      throw new ConfigException("init: " + refused.reason());
    } else if (answer instanceof Message.Died died) {
      throw died.rank() < 0
          ? new PeerFailedException(
              "init: the job's store was lost: " + died.how(), rendezvous.holder())
          : new PeerFailedException(
              "init: rank " + died.rank() + " " + died.how() + "; see that rank's output",
              died.rank());
    }
    throw new CollectiveTimeoutException(
        "init: timed out after " + Log.time(limit) + ": " + missing(answer),
        answer instanceof Message.Absent absent ? absent.ranks() : List.of());
  }

  private static @Nullable Message roll(StoreClient client) throws InterruptedException {
    client.send(new Message.Roll());
    return client.poll(ROLL_NANOS);
  }

  private static String missing(@Nullable Message answer) {
    return answer instanceof Message.Absent absent
        ? Words.ranks(absent.ranks()) + " did not join"
        : "the job's store does not answer";
  }
}
