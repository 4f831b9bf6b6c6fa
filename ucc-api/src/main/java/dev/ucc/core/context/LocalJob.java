package dev.ucc.core.context;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreServer;
import dev.ucc.config.Configuration;
import dev.ucc.config.Sources;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.Log;
import dev.ucc.core.selection.Catalog;
import dev.ucc.monitor.JobReport;
import dev.ucc.monitor.RankState;
import dev.ucc.net.Quietly;
import dev.ucc.spi.Transport;
import java.io.Closeable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A job whose ranks are threads.
 *
 * @param <T> the type of a rank's result
 */
public final class LocalJob<T extends @Nullable Object> {
  private static final int MAX_RANKS = 4096;

  private final Function<Team, T> body;
  private final List<Thread> threads = new ArrayList<>();
  private final List<@Nullable T> results;
  private final AtomicReference<@Nullable Throwable> firstFailure = new AtomicReference<>();

  private final Map<Integer, CoreContext> running = new ConcurrentHashMap<>();
  private final Map<Class<?>, Closeable> shared = new ConcurrentHashMap<>();

  private LocalJob(int ranks, Function<Team, T> body) {
    this.body = body;
    results =
        Collections.synchronizedList(
            new ArrayList<@Nullable T>(Collections.<@Nullable T>nCopies(ranks, null)));
  }

  /** Runs the ranks, and returns their results or throws the first failure. */
  public static <T extends @Nullable Object> List<T> run(
      int ranks,
      IntFunction<Map<String, String>> settings,
      Map<String, String> defaults,
      List<Transport> transports,
      Function<Team, T> body) {
    if (ranks < 1 || ranks > MAX_RANKS) {
      throw Checks.bad("runLocal", ranks + " ranks; there must be from 1 to " + MAX_RANKS);
    }
    LocalJob<T> job = new LocalJob<>(ranks, body);
    List<Catalog> catalogs = new ArrayList<>();
    Map<String, String> lastSettings = null;
    for (int rank = 0; rank < ranks; rank++) {
      Map<String, String> own = settings.apply(rank);
      catalogs.add(
          own.equals(lastSettings)
              ? catalogs.getLast()
              : Startup.catalog(Sources.ofProcess(own).withDefaults(defaults), transports));
      lastSettings = own;
    }
    try (StoreServer store =
        ranks == 1 ? null : StoreServer.onLoopback(ranks, catalogs.getFirst().listenPolicy())) {
      for (int rank = 0; rank < ranks; rank++) {
        job.add(
            catalogs.get(rank),
            store == null ? Rendezvous.alone() : Rendezvous.inProcess(store, rank));
      }
      try {
        return job.run();
      } finally {
        Configuration first = catalogs.getFirst().configuration();
        if (store != null && Tracing.isWanted(first)) {
          Tracing.putOut(store.spans(), first);
        }
      }
    } finally {
      job.shared.values().forEach(Quietly::close);
    }
  }

  private void add(Catalog catalog, Rendezvous rendezvous) {
    threads.add(
        Thread.ofPlatform()
            .name("ucc-rank-" + rendezvous.rank())
            .daemon()
            .unstarted(() -> runRank(catalog, rendezvous)));
  }

  @SuppressWarnings("NullAway") // With no failure, every rank has stored its T.
  private List<T> run() {
    try {
      synchronized (threads) {
        threads.forEach(Thread::start);
      }
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      String message = "runLocal: interrupted\n" + whereRanksAre();
      // A test's timeout may discard what an interrupted thread throws.
      Log.warn(message);
      fail(new UccException(message, e));
      threads.forEach(thread -> Quietly.join(thread, Duration.ofSeconds(5)));
      Thread.currentThread().interrupt();
    }
    Throwable failure = firstFailure.get();
    if (failure instanceof RuntimeException e) {
      throw e;
    } else if (failure instanceof Error e) {
      throw e;
    } else if (failure != null) {
      throw new UccException("runLocal: a rank threw " + failure, failure);
    }
    return Collections.unmodifiableList(new ArrayList<>(results));
  }

  private String whereRanksAre() {
    List<RankState> states = new ArrayList<>();
    for (int rank = 0; rank < threads.size(); rank++) {
      CoreContext context = running.get(rank);
      states.add(
          context != null ? context.inspect(true) : RankState.unknown(rank, "not in its body"));
    }
    return new JobReport(states).describe(JobReport.Limits.FULL);
  }

  private void runRank(Catalog catalog, Rendezvous rendezvous) {
    try (CoreContext context = Startup.join(catalog, rendezvous)) {
      LocalRank own = new LocalRank(rendezvous.rank(), rendezvous.size(), shared);
      try {
        own.begin();
        running.put(rendezvous.rank(), context);
        results.set(rendezvous.rank(), body.apply(context.world()));
      } catch (Throwable e) {
        if (!own.isSuccess(e)) {
          // Record the cause before any other rank can hear of it.
          fail(e);
          context.abortAll("it threw " + e);
        }
      } finally {
        running.remove(rendezvous.rank());
        own.end();
      }
    } catch (Throwable e) {
      fail(e);
    }
  }

  private void fail(Throwable failure) {
    if (firstFailure.compareAndSet(null, failure)) {
      synchronized (threads) {
        for (Thread thread : threads) {
          if (!thread.equals(Thread.currentThread())) {
            thread.interrupt();
          }
        }
      }
    }
  }
}
