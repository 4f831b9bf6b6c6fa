package dev.ucc.tools.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.tools.program.RankJvm;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the ranks' output, and the launcher's notices, to this process's standard output and
 * error. Call it from one thread. Only {@link #drain} waits for whoever reads those, so a full pipe
 * never keeps a job from being ended.
 */
public final class JobOutput implements RankOutput {
  private static final Duration REST = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private record RankPump(int rank, Pump pump) {}

  private final LineMerger out;
  private final LineMerger err;
  private final boolean tagged;
  private final Optional<Path> logs;
  private final Consumer<IOException> onFailure;
  private final List<RankPump> pumps = new ArrayList<>();
  private @Nullable Thread lastNotice;

  /**
   * Takes over standard output and error.
   *
   * @param tagged whether each line starts with its rank
   * @param logs the folder in which each rank's output is also kept
   * @param standardOutput this process's standard output, or a filter before it
   * @param onFailure told, on any thread, when one of the two can no longer be written
   */
  public JobOutput(
      boolean tagged,
      Optional<Path> logs,
      OutputStream standardOutput,
      Consumer<IOException> onFailure) {
    this.logs = logs;
    this.onFailure = onFailure;
    this.tagged = tagged;
    out =
        new LineMerger(standardOutput, REST, PATIENCE, cause -> onFailure.accept(naming(1, cause)));
    err =
        errorGoesToOutput()
            ? out
            : new LineMerger(
                new FileOutputStream(FileDescriptor.err),
                REST,
                PATIENCE,
                cause -> onFailure.accept(naming(2, cause)));
  }

  /** Adds the path, if the stream goes to a file. */
  private static IOException naming(int descriptor, IOException cause) {
    try {
      Path file = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
      return file.isAbsolute()
          ? new IOException(cause.getMessage() + " (" + file + ")", cause)
          : cause;
    } catch (IOException _) {
      return cause;
    }
  }

  /** Prints a line past all other output, unless nobody reads standard error either. */
  public static void tryNotice(String text) throws InterruptedException {
    Thread.ofPlatform().daemon().start(() -> System.err.println("uccrun: " + text)).join(PATIENCE);
  }

  @Override
  public void attach(int rank, InputStream output, InputStream error) {
    String tag = tagged ? "[" + rank + "] " : "";
    pumps.add(
        new RankPump(
            rank, Pump.start("uccrun-out-" + rank, output, logged(rank, out.open(tag)), null)));
    pumps.add(
        new RankPump(
            rank,
            Pump.start(
                "uccrun-err-" + rank,
                error,
                logged(rank, err.open(tag)),
                RankJvm.INCUBATOR_WARNING)));
  }

  private Pump.Sink logged(int rank, Pump.Sink sink) {
    return logs.isEmpty() ? sink : RankLogs.copying(logs.get(), rank, sink, onFailure);
  }

  /** Prints a line of the launcher's own. */
  public void notice(String text) {
    noticeAfter(List.of(), text);
  }

  /** Prints a line of the launcher's own, below what a rank wrote before it exited. */
  public void noticeAfter(int rank, String text) {
    noticeAfter(pumps.stream().filter(p -> p.rank == rank).map(RankPump::pump).toList(), text);
  }

  private void noticeAfter(List<Pump> lastWords, String text) {
    Thread previous = lastNotice;
    long endedNanos = System.nanoTime();
    byte[] line = ("uccrun: " + text + "\n").getBytes(UTF_8);
    Runnable print =
        () -> {
          try {
            for (Pump pump : lastWords) {
              pump.catchUp(endedNanos);
            }
            if (previous != null) {
              previous.join();
            }
            err.open("").write(line, line.length);
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          }
        };
    lastNotice = Thread.ofPlatform().name("uccrun-notice").daemon().start(print);
  }

  /** Waits until everything is written. Call it once the ranks have ended. */
  public void drain() throws InterruptedException {
    long endedNanos = System.nanoTime();
    for (RankPump each : pumps) {
      each.pump.drain(endedNanos);
    }
    pumps.clear();
    if (lastNotice != null) {
      lastNotice.join();
    }
  }

  /** On a terminal, or after {@code 2>&1}, the two streams' lines could mix with each other. */
  private static boolean errorGoesToOutput() {
    try {
      return Files.isSameFile(Path.of("/dev/fd/1"), Path.of("/dev/fd/2"));
    } catch (IOException _) {
      return false;
    }
  }
}
