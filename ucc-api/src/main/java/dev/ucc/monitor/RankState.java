package dev.ucc.monitor;

import dev.ucc.net.WireReader;
import dev.ucc.net.WireWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * What one rank is doing at one moment.
 *
 * @param name such as {@code rank 2}, or a managed member's own
 * @param condition why nothing more is known of it, or an empty text if it has answered
 * @param sentTo bytes by rank
 * @param started for each of its teams by id, how many collectives it has started
 */
public record RankState(
    int rank,
    String name,
    String condition,
    String host,
    long pid,
    Totals totals,
    Map<Integer, Long> sentTo,
    Map<Long, Long> started,
    List<Wait> waits,
    List<ThreadStack> threads) {

  /** The condition of a rank that is connected and silent. */
  public static final String SILENT = "not answering: frozen or cut off";

  /** What a rank has done since its context was made. */
  public record Totals(
      long calls, long bytesSent, long bytesReceived, long runNanos, long waitedNanos) {
    public static final Totals NONE = new Totals(0, 0, 0, 0, 0);
  }

  /** Returns the state of a rank that has said nothing. */
  public static RankState unknown(int rank, String condition) {
    return new RankState(
        rank,
        "rank " + rank,
        condition,
        "",
        0,
        Totals.NONE,
        Map.of(),
        Map.of(),
        List.of(),
        List.of());
  }

  public boolean hasAnswered() {
    return condition.isEmpty();
  }

  /** Returns the time that it has waited, with the wait that goes on. */
  public long waitedNanos() {
    return totals.waitedNanos()
        + waits.stream().filter(Wait::blocking).mapToLong(Wait::nanos).max().orElse(0);
  }

  public RankState withThreads(List<ThreadStack> stacks) {
    return new RankState(rank, name, condition, host, pid, totals, sentTo, started, waits, stacks);
  }

  /** Returns the same in another numbering of the ranks. */
  public RankState renumbered(int newRank, String newName, IntUnaryOperator peers) {
    Map<Integer, Long> sent = new TreeMap<>();
    sentTo.forEach((peer, bytes) -> sent.put(peers.applyAsInt(peer), bytes));
    List<Wait> moved =
        waits.stream()
            .map(
                w ->
                    new Wait(
                        w.call(),
                        w.note(),
                        w.team(),
                        w.number(),
                        w.peer() < 0 ? w.peer() : peers.applyAsInt(w.peer()),
                        w.blocking(),
                        w.nanos()))
            .toList();
    return new RankState(
        newRank, newName, condition, host, pid, totals, sent, started, moved, threads);
  }

  public byte[] encode() {
    WireWriter out = new WireWriter().put(rank).put(name).put(condition).put(host).put(pid);
    out.put(totals.calls())
        .put(totals.bytesSent())
        .put(totals.bytesReceived())
        .put(totals.runNanos())
        .put(totals.waitedNanos());
    out.put(sentTo.size());
    sentTo.forEach((peer, bytes) -> out.put(peer.intValue()).put(bytes.longValue()));
    out.put(started.size());
    started.forEach((team, calls) -> out.put(team.longValue()).put(calls.longValue()));
    out.put(waits.size());
    for (Wait wait : waits) {
      out.put(wait.call())
          .put(wait.note())
          .put(wait.team())
          .put(wait.number())
          .put(wait.peer())
          .put(wait.blocking())
          .put(wait.nanos());
    }
    out.put(threads.size());
    for (ThreadStack thread : threads) {
      out.put(thread.name()).put(thread.inCall()).put(thread.frames().size());
      thread.frames().forEach(out::put);
    }
    return out.toBytes();
  }

  /** Reads a state, or throws an {@link IllegalArgumentException}. */
  public static RankState decode(byte[] bytes) {
    WireReader in = new WireReader(bytes);
    RankState state =
        new RankState(
            in.getInt(),
            in.getString(),
            in.getString(),
            in.getString(),
            in.getLong(),
            new Totals(in.getLong(), in.getLong(), in.getLong(), in.getLong(), in.getLong()),
            counts(in, in::getInt),
            counts(in, in::getLong),
            in.getAll(
                () ->
                    new Wait(
                        in.getString(),
                        in.getString(),
                        in.getLong(),
                        in.getLong(),
                        in.getInt(),
                        in.getBoolean(),
                        in.getLong())),
            in.getAll(
                () -> new ThreadStack(in.getString(), in.getBoolean(), in.getAll(in::getString))));
    in.end();
    return state;
  }

  private static <K> Map<K, Long> counts(WireReader in, Supplier<K> key) {
    Map<K, Long> counts = new LinkedHashMap<>();
    for (int left = in.getLength(Long.BYTES); left > 0; left--) {
      counts.put(key.get(), in.getLong());
    }
    return counts;
  }
}
