package dev.ucc.core.context;

import dev.ucc.UccException;
import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.Rendezvous;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.bootstrap.StoreServer;
import dev.ucc.config.Configuration;
import dev.ucc.config.CoreSettings;
import dev.ucc.config.Words;
import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.Log;
import dev.ucc.monitor.GcSpans;
import dev.ucc.monitor.SpanBatch;
import dev.ucc.monitor.SpanCollector;
import dev.ucc.monitor.SpanRecorder;
import dev.ucc.monitor.Wait;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Records a context's spans for the timeline and the profile. They go to {@code uccrun}'s store if
 * there is one, so that all contexts and restarts of a job share a timeline, and else to the
 * context's own. Whoever holds that store puts them out.
 */
final class Tracing {
  private static final long ANSWER_SECONDS = 2;

  /** How many timelines this JVM has written to each file. */
  private static final Map<String, Integer> WRITTEN = new ConcurrentHashMap<>();

  final SpanRecorder recorder;
  private final Configuration settings;
  private final @Nullable StoreClient toLauncher;
  private final @Nullable SpanCollector collected;
  private final @Nullable GcSpans collections;
  private final Thread hook = Thread.ofPlatform().name("ucc-trace-exit").unstarted(this::exit);

  static boolean isWanted(Configuration settings) {
    return !settings.get(CoreSettings.TRACE_FILE).isEmpty() || settings.get(CoreSettings.PROFILE);
  }

  private static boolean hasLauncher(Configuration settings) {
    return !settings.get(CoreSettings.LAUNCHER).isEmpty()
        && !settings.get(CoreSettings.RENDEZVOUS).isEmpty();
  }

  /**
   * Starts to record. Takes the context's connection to its store, and that store if it is here.
   */
  Tracing(
      Configuration settings,
      JobInfo job,
      @Nullable StoreClient own,
      @Nullable StoreServer held,
      Supplier<List<Wait>> waits) {
    this.settings = settings;
    int rank = job.rank();
    SpanRecorder.Connection connection;
    if (hasLauncher(settings)) {
      rank = (int) Math.max(0, Words.number(settings.get(CoreSettings.RANK)));
      toLauncher = connectToLauncher(settings);
      collected = null;
      connection = new ToStore(toLauncher);
    } else if (own != null) {
      toLauncher = null;
      collected = held == null ? null : held.spans();
      connection = new ToStore(own);
    } else {
      toLauncher = null;
      collected = new SpanCollector();
      connection = new InProcess(collected);
    }
    var source =
        new SpanBatch.Source(
            rank,
            job.info(job.rank()).hostName(),
            job.id(),
            System.nanoTime(),
            settings.get(CoreSettings.PROFILE));
    recorder = new SpanRecorder(source, connection, waits);
    boolean seesCollections =
        !settings.get(CoreSettings.TRACE_FILE).isEmpty()
            && ModuleLayer.boot().findModule("jdk.management").isPresent();
    collections = seesCollections ? GcSpans.start(recorder) : null;
    recorder.start();
    try {
      Runtime.getRuntime().addShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The context was made in a shutdown hook.
    }
  }

  private static StoreClient connectToLauncher(Configuration settings) {
    try {
      return StoreClient.connect(
          Rendezvous.toLauncher(
              settings.get(CoreSettings.RENDEZVOUS), settings.get(CoreSettings.SECRET)),
          0,
          settings);
    } catch (IOException e) {
      throw new UccException(
          "init: cannot reach the launcher to send it spans: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UccException("init: interrupted while calling the launcher", e);
    }
  }

  /** Sends the last spans. Call it without the progress lock, before leaving the store. */
  void stop() {
    if (collections != null) {
      collections.close();
    }
    recorder.close();
    if (toLauncher != null) {
      toLauncher.disconnect();
    }
  }

  /** Puts out what this rank has collected. Call it once the other ranks have left. */
  void finish() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException _) {
      // The context is closed in a shutdown hook.
    }
    if (collected != null) {
      putOut(collected, settings);
    }
  }

  private void exit() {
    recorder.flush();
    if (collected != null) {
      putOut(collected, settings);
    }
  }

  /** Writes the timeline and logs the profile, as far as they are wanted and not the launcher's. */
  static void putOut(SpanCollector spans, Configuration settings) {
    String name = settings.get(CoreSettings.TRACE_FILE);
    if (hasLauncher(settings)) {
      return;
    } else if (!name.isEmpty()) {
      int number = WRITTEN.merge(name, 1, Integer::sum);
      String file = number == 1 ? name : name.replaceFirst("(\\.json)?$", "-" + number + "$1");
      try {
        String lacks = spans.writeTimeline(Path.of(file));
        if (!lacks.isEmpty()) {
          Log.warn("the timeline is in " + file + lacks);
        }
      } catch (IOException | InvalidPathException e) {
        Log.warn("cannot write the timeline to " + file + ": " + e);
      }
    }
    if (settings.get(CoreSettings.PROFILE)) {
      Log.logger().log(Level.INFO, "profile: " + spans.describeProfile());
    }
  }

  private static final class ToStore implements SpanRecorder.Connection {
    private final StoreClient client;

    /** An answer that is overdue. Until it comes nothing is sent, which bounds the queue. */
    private @Nullable CompletableFuture<Long> overdue;

    ToStore(StoreClient client) {
      this.client = client;
    }

    private boolean isSilent() {
      return client.isLost() || (overdue != null && !overdue.isDone());
    }

    @Override
    public boolean send(byte[] batch) {
      if (isSilent()) {
        return false;
      }
      client.send(new Message.Spans(batch));
      return true;
    }

    @Override
    public OptionalLong clockNanos() {
      if (isSilent()) {
        return OptionalLong.empty();
      }
      CompletableFuture<Long> answer = client.clockNanos();
      try {
        return OptionalLong.of(answer.get(ANSWER_SECONDS, TimeUnit.SECONDS));
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      } catch (ExecutionException | TimeoutException _) {
        overdue = answer;
      }
      return OptionalLong.empty();
    }
  }

  private record InProcess(SpanCollector collector) implements SpanRecorder.Connection {
    @Override
    public boolean send(byte[] batch) {
      collector.add(batch);
      return true;
    }

    @Override
    public OptionalLong clockNanos() {
      return OptionalLong.of(System.nanoTime());
    }
  }
}
