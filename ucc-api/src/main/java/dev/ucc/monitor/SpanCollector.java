package dev.ucc.monitor;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Keeps the latest of a job's spans, and a profile of all. Thread-safe. */
public final class SpanCollector {
  /** About 600,000 spans, which make a file of under 100 MB. */
  private static final long MAX_BYTES = 24 << 20;

  private static final int MAX_SOURCES = 1 << 16;

  private final Deque<byte[]> batches = new ArrayDeque<>();
  private final SequencedMap<SpanBatch.Source, SpanBatch> latest = new LinkedHashMap<>();
  private final Profile profile = new Profile();
  private long bytes;
  private long dropped;
  private boolean cut;

  /** Takes a batch, or throws an {@link IllegalArgumentException} if it is malformed. */
  public synchronized void add(byte[] batch) {
    SpanBatch head = SpanBatch.decodeHead(batch);
    latest.putLast(head.source(), head);
    if (latest.size() > MAX_SOURCES) {
      latest.pollFirstEntry();
    }
    dropped += head.dropped();
    if (head.source().profiled()) {
      profile.add(SpanBatch.decode(batch), System.nanoTime());
    }
    // An idle rank's batches, which end with a count of 0, must not push out the work before a
    // hang.
    if (batch.length > head.encode().length) {
      batches.add(batch);
      for (bytes += batch.length; bytes > MAX_BYTES; cut = true) {
        bytes -= batches.remove().length;
      }
    }
  }

  /** Writes the timeline, and returns what it lacks, or an empty text. */
  public synchronized String writeTimeline(Path file) throws IOException {
    Timeline timeline = new Timeline();
    latest.values().forEach(batch -> timeline.add(batch, batch.open()));
    for (byte[] each : batches) {
      SpanBatch batch = SpanBatch.decode(each);
      timeline.add(batch, batch.spans());
    }
    try (Writer out = Files.newBufferedWriter(file)) {
      timeline.write(out);
    }
    return (cut ? "; it holds only the job's last part" : "") + droppedNote();
  }

  public synchronized String describeProfile() {
    return profile.describe() + droppedNote();
  }

  private String droppedNote() {
    return dropped == 0 ? "" : "; " + dropped + " spans came too fast to be recorded";
  }
}
