package dev.ucc.monitor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpanCollectorTest {
  private static final Span.Label SUM =
      new Span.Label(Span.Kind.COLLECTIVE, "allreduce", "world", 1, 2);
  private static final long HOUR = Duration.ofHours(1).toNanos();

  private final SpanCollector collector = new SpanCollector();

  private static SpanBatch.Source source(int rank) {
    return new SpanBatch.Source(rank, "node", "job", System.nanoTime(), true);
  }

  /** Has a rank record one call. Its host's clock is so far behind the collector's. */
  private void record(int rank, long behindNanos, long startNanos) {
    var connection =
        new SpanRecorder.Connection() {
          @Override
          public boolean send(byte[] batch) {
            collector.add(batch);
            return true;
          }

          @Override
          public OptionalLong clockNanos() {
            return OptionalLong.of(System.nanoTime() + behindNanos);
          }
        };
    SpanRecorder recorder = new SpanRecorder(source(rank), connection, List::of);
    recorder.add(new Span(SUM, startNanos, startNanos + 5, 100, 1, -1));
    recorder.flush();
  }

  @Test
  void hostsClocksAreAligned(@TempDir Path folder) throws IOException {
    record(0, 0, HOUR);
    record(1, 2 * HOUR, 0);

    assertTrue(
        collector
            .describeProfile()
            .contains("rank 1 arrived last at 1 of 1 collectives, 3600 s after"),
        collector::describeProfile);
    assertEquals("", collector.writeTimeline(folder.resolve("t")));
    List<Long> seconds =
        Pattern.compile("\"ts\":([0-9.]+)")
            .matcher(Files.readString(folder.resolve("t")))
            .results()
            .map(found -> Math.round(Double.parseDouble(found.group(1)) / 1e6))
            .toList();
    assertEquals(List.of(0L, 3600L), seconds);
  }

  @Test
  void aLongJobKeepsItsEndInABoundedFile(@TempDir Path folder) throws IOException {
    var source = new SpanBatch.Source(0, "node", "job", 0, false);
    for (long batch = 0; batch < 200; batch++) {
      List<Span> spans =
          LongStream.range(batch * 4096, (batch + 1) * 4096)
              .mapToObj(i -> new Span(SUM, i, i + 1, 8, i, -1))
              .toList();
      collector.add(new SpanBatch(source, 0, 0, List.of(), spans).encode());
    }
    Path file = folder.resolve("t");

    assertEquals("; it holds only the job's last part", collector.writeTimeline(file));

    assertTrue(Files.size(file) < 100_000_000);
    try (Stream<String> lines = Files.lines(file)) {
      assertEquals(
          1,
          lines
              .filter(line -> line.contains("\"number\":0}") || line.contains("\"number\":819199}"))
              .count());
    }
  }
}
