package dev.ucc.monitor;

import dev.ucc.config.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;

/** Adds up a job's calls by kind and size, and counts who came last to each collective. */
final class Profile {
  private static final int MAX_ROWS = 12;
  private static final int MAX_LATE_RANKS = 4;

  /** Bounds the collectives of which some members' spans are still to come. */
  private static final int MAX_INCOMPLETE = 1 << 19;

  /** Sizes are rounded up to a power of four. */
  private record Row(String name, long maxBytes) {}

  private record Call(String context, long team, long number) {}

  private static final class Sum {
    long count;
    long nanos;
  }

  private static final class Arrivals {
    int count;
    int lastRank;
    long last = Long.MIN_VALUE;
    long secondLast = Long.MIN_VALUE;
  }

  private final Map<Row, Sum> rows = new HashMap<>();
  private final Map<Integer, Sum> late = new HashMap<>();
  private final SequencedMap<Call, Arrivals> incomplete = new LinkedHashMap<>();
  private final Map<SpanBatch.Source, Long> runNanos = new HashMap<>();
  private long compared;

  void add(SpanBatch batch, long nowNanos) {
    SpanBatch.Source source = batch.source();
    runNanos.put(source, nowNanos - (source.startNanos() + batch.offsetNanos()));
    for (Span span : batch.spans()) {
      Span.Kind kind = span.label().kind();
      if (kind == Span.Kind.COLLECTIVE || kind == Span.Kind.MESSAGE) {
        Sum sum =
            rows.computeIfAbsent(
                new Row(span.label().name(), roundUp(span.bytes())), _ -> new Sum());
        sum.count++;
        sum.nanos += span.endNanos() - span.startNanos();
      }
      if (kind == Span.Kind.COLLECTIVE && span.label().teamSize() > 1) {
        arrive(source, span, span.startNanos() + batch.offsetNanos());
      }
    }
  }

  private static long roundUp(long bytes) {
    return bytes <= 1 ? bytes : 1L << ((65 - Long.numberOfLeadingZeros(bytes - 1)) & ~1);
  }

  private void arrive(SpanBatch.Source source, Span span, long nanos) {
    Call call = new Call(source.context(), span.label().teamId(), span.number());
    Arrivals arrivals = incomplete.computeIfAbsent(call, _ -> new Arrivals());
    arrivals.secondLast = Math.max(arrivals.secondLast, Math.min(arrivals.last, nanos));
    if (nanos > arrivals.last) {
      arrivals.last = nanos;
      arrivals.lastRank = source.rank();
    }
    if (++arrivals.count == span.label().teamSize()) {
      incomplete.remove(call);
      compared++;
      Sum sum = late.computeIfAbsent(arrivals.lastRank, _ -> new Sum());
      sum.count++;
      sum.nanos += arrivals.last - arrivals.secondLast;
    } else if (incomplete.size() > MAX_INCOMPLETE) {
      incomplete.pollFirstEntry();
    }
  }

  String describe() {
    if (rows.isEmpty()) {
      return "no rank has completed a call";
    }
    long ranks = runNanos.keySet().stream().mapToInt(SpanBatch.Source::rank).distinct().count();
    long all = Math.max(1, runNanos.values().stream().mapToLong(Long::longValue).sum());
    long inCalls = rows.values().stream().mapToLong(sum -> sum.nanos).sum();
    StringBuilder text =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "calls took %.1f%% of the run of %s; counts and times are means over the ranks",
                100.0 * inCalls / all,
                Words.duration(all / ranks)));
    String form = "\n  %-16s %9s %10s %9s %9s %7s";
    text.append(form.formatted("call", "up to", "calls", "each", "time", "share"));
    for (Map.Entry<Row, Sum> row : longestFirst(rows, MAX_ROWS)) {
      Sum sum = row.getValue();
      text.append(
          form.formatted(
              row.getKey().name(),
              Words.size(row.getKey().maxBytes()),
              Math.ceilDiv(sum.count, ranks),
              Words.duration(sum.nanos / sum.count),
              Words.duration(sum.nanos / ranks),
              String.format(Locale.ROOT, "%.1f%%", 100.0 * sum.nanos / all)));
    }
    for (Map.Entry<Integer, Sum> rank : longestFirst(late, MAX_LATE_RANKS)) {
      text.append(
          "\n  rank %s arrived last at %s of %s collectives, %s after the others in all"
              .formatted(
                  rank.getKey(),
                  rank.getValue().count,
                  compared,
                  Words.duration(rank.getValue().nanos)));
    }
    return text.toString();
  }

  private static <K> List<Map.Entry<K, Sum>> longestFirst(Map<K, Sum> sums, int limit) {
    return sums.entrySet().stream()
        .sorted(Comparator.comparingLong(each -> -each.getValue().nanos))
        .limit(limit)
        .toList();
  }
}
