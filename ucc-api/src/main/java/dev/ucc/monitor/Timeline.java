package dev.ucc.monitor;

import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;

/**
 * Writes spans in the JSON format of Chrome's and Perfetto's viewers, with a process for each rank.
 */
final class Timeline {
  private final Map<Integer, List<Span>> ranks = new TreeMap<>();
  private final Map<Integer, String> hosts = new HashMap<>();

  void add(SpanBatch batch, List<Span> spans) {
    hosts.put(batch.source().rank(), batch.source().host());
    List<Span> all = ranks.computeIfAbsent(batch.source().rank(), _ -> new ArrayList<>());
    long offset = batch.offsetNanos();
    for (Span span : spans) {
      all.add(
          offset == 0
              ? span
              : new Span(
                  span.label(),
                  span.startNanos() + offset,
                  span.endNanos() + offset,
                  span.bytes(),
                  span.number(),
                  span.peer()));
    }
  }

  void write(Writer out) throws IOException {
    long origin =
        ranks.values().stream().flatMap(List::stream).mapToLong(Span::startNanos).min().orElse(0);
    out.write("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    String separator = "\n";
    for (Map.Entry<Integer, List<Span>> rank : ranks.entrySet()) {
      int pid = rank.getKey() + 1; // The viewers keep 0 for the kernel.
      out.write(
          separator
              + name(
                  "process_name",
                  pid,
                  0,
                  "rank " + rank.getKey() + " on " + hosts.get(rank.getKey())));
      separator = ",\n";
      writeSpans(out, pid, rank.getValue(), origin);
    }
    out.write("\n]}\n");
  }

  /** Spans of one track must not overlap, so each takes the first of its kind's that is free. */
  private static void writeSpans(Writer out, int pid, List<Span> spans, long origin)
      throws IOException {
    spans.sort(Comparator.comparingLong(Span::startNanos));
    Map<Span.Kind, PriorityQueue<Track>> tracks = new EnumMap<>(Span.Kind.class);
    int count = 0;
    for (Span span : spans) {
      Span.Kind kind = span.label().kind();
      PriorityQueue<Track> own =
          tracks.computeIfAbsent(
              kind, _ -> new PriorityQueue<>(Comparator.comparingLong(Track::freeNanos)));
      int tid;
      if (!own.isEmpty() && own.element().freeNanos() <= span.startNanos()) {
        tid = own.remove().tid();
      } else {
        tid = ++count;
        out.write(",\n" + name("thread_name", pid, tid, category(kind)));
      }
      own.add(new Track(tid, span.endNanos()));
      out.write(
          ",\n{\"ph\":\"X\",\"pid\":"
              + pid
              + ",\"tid\":"
              + tid
              + ",\"cat\":\""
              + category(kind)
              + "\",\"name\":"
              + quote(span.label().name())
              + ",\"ts\":"
              + micros(span.startNanos() - origin)
              + ",\"dur\":"
              + micros(span.endNanos() - span.startNanos())
              + arguments(span)
              + "}");
    }
  }

  private record Track(int tid, long freeNanos) {}

  private static String category(Span.Kind kind) {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  private static String arguments(Span span) {
    String common =
        ",\"args\":{\"team\":" + quote(span.label().team()) + ",\"bytes\":" + span.bytes();
    return switch (span.label().kind()) {
      case COLLECTIVE -> common + ",\"number\":" + span.number() + "}";
      case MESSAGE -> common + ",\"peer\":" + span.peer() + ",\"tag\":" + span.number() + "}";
      case WAIT, GC, UNFINISHED -> "";
    };
  }

  private static String name(String what, int pid, int tid, String name) {
    return "{\"ph\":\"M\",\"pid\":"
        + pid
        + ",\"tid\":"
        + tid
        + ",\"name\":\""
        + what
        + "\",\"args\":{\"name\":"
        + quote(name)
        + "}}";
  }

  private static String micros(long nanos) {
    return BigDecimal.valueOf(nanos, 3).toPlainString();
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || next == '"' || next == '\\') {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(next));
      } else {
        quoted.append(next);
      }
    }
    return quoted.append('"').toString();
  }
}
