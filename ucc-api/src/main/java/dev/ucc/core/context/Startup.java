package dev.ucc.core.context;

import dev.ucc.Context;
import dev.ucc.UccException;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.bootstrap.Admission;
import dev.ucc.bootstrap.JoinDeadline;
import dev.ucc.bootstrap.OwnRendezvous;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.bootstrap.launcher.ExitOnFailure;
import dev.ucc.bootstrap.launcher.LauncherDetection;
import dev.ucc.bootstrap.launcher.LauncherRendezvous;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Sources;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.Log;
import dev.ucc.core.job.RankInfo;
import dev.ucc.core.selection.Catalog;
import dev.ucc.net.OpenFiles;
import dev.ucc.reduce.Reducers;
import dev.ucc.spi.Transport;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the settings, meets the other ranks, and makes a context. Any thread may call this. */
public final class Startup {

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
      CoreContext context = joinAsLaunched(catalog);
      context.ownProcess();
      return context;
    } catch (UccException e) {
      String message = String.valueOf(e.getMessage());
      String explained = OpenFiles.explain(message);
      throw explained.equals(message) ? e : new UccException(explained, e);
    }
  }

  private static CoreContext joinAsLaunched(Catalog catalog) {
    Configuration settings = catalog.configuration();
    LauncherDetection place = new LauncherDetection(settings);
    place.checkNotChildOfRank();
    if (place.isUccrun()) {
      ExitOnFailure.install();
    }
    Rendezvous ready = LauncherRendezvous.unneeded(place);
    if (ready != null) {
      return join(catalog, ready);
    }
    Level trace = settings.get(CoreSettings.COLL_TRACE);
    if (trace != Level.OFF) {
      Log.logger().log(trace, "init: " + place);
    }
    try {
      byte[] card = RankInfo.own(catalog).encode();
      return open(
          catalog, LauncherRendezvous.hold(place, catalog.listenPolicy(), deadline(catalog), card));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static CoreContext join(Catalog catalog, Rendezvous rendezvous) {
    RankInfo info = RankInfo.own(catalog);
    if (rendezvous.size() == 1) {
      String id = Long.toHexString(info.pid()) + "-" + Long.toHexString(System.nanoTime());
      CoreContext context = create(catalog, new JobInfo(id, 0, List.of(info)), rendezvous, null);
      context.open();
      return context;
    }
    try {
      return open(
          catalog,
          Admission.to(rendezvous, info.encode(), deadline(catalog), catalog.configuration()));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  private static JoinDeadline deadline(Catalog catalog) {
    return new JoinDeadline(catalog.configuration(), Log::warn, Log::time);
  }

  private static CoreContext open(Catalog catalog, Admission admission) {
    CoreContext context = null;
    try {
      List<RankInfo> infos = new ArrayList<>();
      for (byte[] card : admission.cards()) {
        infos.add(RankInfo.decode(card));
      }
      JobInfo job = new JobInfo(admission.jobId(), admission.rendezvous().rank(), infos);
      job.checkAgreed();
      context = create(catalog, job, admission.rendezvous(), admission.client());
    } finally {
      if (context == null) {
        admission.client().close();
        admission.rendezvous().release(() -> true);
      }
    }
    context.open();
    return context;
  }

  private static CoreContext create(
      Catalog catalog, JobInfo job, Rendezvous rendezvous, @Nullable StoreClient client) {
    for (String warning : catalog.configuration().warnings()) {
      if (job.isFirstToWarn(warning)) {
        Log.warn(warning);
      }
    }
    return new CoreContext(
        catalog, job, rendezvous, new JobStore(client, job, rendezvous.holder()));
  }

  private static UccException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new UccException("init: interrupted while waiting for the other ranks", cause);
  }

  /** Says which kernels this JVM reduces with, and why. */
  public static String describeReductions() {
    return Reducers.describe();
  }
}
