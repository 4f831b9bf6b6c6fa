package dev.ucc.monitor;

import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Some of a rank's spans, on their way to the collector.
 *
 * @param offsetNanos what to add to the rank's times for those of the collector's clock
 * @param dropped how many spans the rank has dropped since its last batch
 * @param open the operations that have not ended; they replace those of earlier batches
 */
public record SpanBatch(
    Source source, long offsetNanos, long dropped, List<Span> open, List<Span> spans) {
  /**
   * One rank's context.
   *
   * @param context the same on all its ranks
   * @param profiled whether a profile is wanted
   */
  public record Source(int rank, String host, String context, long startNanos, boolean profiled) {}

  public byte[] encode() {
    WireWriter out = new WireWriter().put(source.rank()).put(source.host()).put(source.context());
    out.put(source.startNanos()).put(source.profiled()).put(offsetNanos).put(dropped);
    put(out, open);
    put(out, spans);
    return out.toBytes();
  }

  /** A label is written where it first occurs, and from then on named by its number. */
  private static void put(WireWriter out, List<Span> spans) {
    IdentityHashMap<Span.Label, Integer> known = new IdentityHashMap<>();
    out.put(spans.size());
    for (Span span : spans) {
      Span.Label label = span.label();
      Integer number = known.putIfAbsent(label, known.size());
      out.put(number == null ? -1 : number);
      if (number == null) {
        out.put(label.kind().name())
            .put(label.name())
            .put(label.team())
            .put(label.teamId())
            .put(label.teamSize());
      }
      out.put(span.startNanos())
          .put(span.endNanos())
          .put(span.bytes())
          .put(span.number())
          .put(span.peer());
    }
  }

  /** Reads a batch, or throws an {@link IllegalArgumentException}. */
  public static SpanBatch decode(byte[] bytes) {
    WireReader in = new WireReader(bytes);
    SpanBatch batch = decode(in, true);
    in.end();
    return batch;
  }

  /** As {@link #decode}, but with no {@link #spans}. */
  static SpanBatch decodeHead(byte[] bytes) {
    return decode(new WireReader(bytes), false);
  }

  private static SpanBatch decode(WireReader in, boolean whole) {
    return new SpanBatch(
        new Source(in.getInt(), in.getString(), in.getString(), in.getLong(), in.getBoolean()),
        in.getLong(),
        in.getLong(),
        spans(in),
        whole ? spans(in) : List.of());
  }

  private static List<Span> spans(WireReader in) {
    List<Span.Label> known = new ArrayList<>();
    return in.getAll(
        () ->
            new Span(
                label(in, known),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getInt()));
  }

  private static Span.Label label(WireReader in, List<Span.Label> known) {
    int number = in.getInt();
    if (number >= known.size()) {
      throw new IllegalArgumentException("no label has the number " + number);
    } else if (number >= 0) {
      return known.get(number);
    }
    known.add(
        new Span.Label(
            Span.Kind.valueOf(in.getString()),
            in.getString(),
            in.getString(),
            in.getLong(),
            in.getInt()));
    return known.getLast();
  }
}
