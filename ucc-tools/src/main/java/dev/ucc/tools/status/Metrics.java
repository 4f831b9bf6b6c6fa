package dev.ucc.tools.status;

import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.RankState;
import java.util.function.ToDoubleFunction;

/** A job's status in Prometheus's text format. */
final class Metrics {
  private final JobStatus job;
  private final StringBuilder text = new StringBuilder();

  private Metrics(JobStatus job) {
    this.job = job;
  }

  static String of(JobStatus job) {
    Metrics metrics = new Metrics(job);
    metrics.addAll();
    return metrics.text.toString();
  }

  private void addAll() {
    head("ucc_rank_up", "Whether the rank answers.");
    job.ranks.forEach(
        rank -> line("ucc_rank_up{rank=" + quote(label(rank)) + "}", rank.hasAnswered() ? 1 : 0));
    byRank(
        "ucc_collectives_total", "Completed collectives.", rank -> (double) rank.totals().calls());
    byRank(
        "ucc_sent_bytes_total",
        "Bytes sent to other ranks.",
        rank -> (double) rank.totals().bytesSent());
    byRank(
        "ucc_received_bytes_total",
        "Bytes received from other ranks.",
        rank -> (double) rank.totals().bytesReceived());
    byRank(
        "ucc_waited_seconds_total",
        "Time in waits that have ended.",
        rank -> rank.totals().waitedNanos() / 1e9);
    byRank(
        "ucc_current_call_seconds",
        "For how long the rank has been in its current call.",
        rank -> JobStatus.callNanos(rank) / 1e9);
    byRank(
        "ucc_delayed_others_seconds",
        "How much longer the other ranks have waited, on average.",
        rank -> job.delayNanos(rank) / 1e9);
    single(
        "ucc_deadlock",
        "Whether ranks wait for each other in a cycle.",
        job.report.deadlock().isPresent() ? 1 : 0);
    job.managed.ifPresent(
        snapshot -> {
          single(
              "ucc_step", "The step that the managed job has reached.", (double) snapshot.step());
          single(
              "ucc_members",
              "Members that are connected to the lighthouse.",
              snapshot.rows().size());
          single(
              "ucc_quorum_members",
              "Members in the quorum.",
              (double) snapshot.rows().stream().filter(Snapshot.Row::inQuorum).count());
        });
  }

  private void byRank(String name, String help, ToDoubleFunction<RankState> value) {
    head(name, help);
    for (RankState rank : job.ranks) {
      if (rank.hasAnswered()) {
        line(
            name + "{rank=" + quote(label(rank)) + ",host=" + quote(rank.host()) + "}",
            value.applyAsDouble(rank));
      }
    }
  }

  private void single(String name, String help, double value) {
    head(name, help);
    line(name, value);
  }

  private void head(String name, String help) {
    text.append(
        "# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
            .formatted(name, help, name.endsWith("_total") ? "counter" : "gauge"));
  }

  private void line(String series, double value) {
    text.append(series).append(' ').append(value).append('\n');
  }

  private static String label(RankState rank) {
    return rank.name().equals("rank " + rank.rank()) ? Integer.toString(rank.rank()) : rank.name();
  }

  private static String quote(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
  }
}
