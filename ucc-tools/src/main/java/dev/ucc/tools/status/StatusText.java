package dev.ucc.tools.status;

import dev.ucc.config.Words;
import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.JobReport;
import dev.ucc.monitor.RankState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Words a job's status for a terminal. */
public final class StatusText {
  private StatusText() {}

  public static String of(JobStatus job, boolean stacks) {
    List<String> lines = new ArrayList<>(List.of(job.title));
    job.managed.ifPresent(
        snapshot -> {
          List<String> quorum =
              snapshot.rows().stream()
                  .filter(Snapshot.Row::inQuorum)
                  .map(Snapshot.Row::name)
                  .toList();
          lines.add(
              "step "
                  + snapshot.step()
                  + ", "
                  + (quorum.isEmpty()
                      ? "no quorum"
                      : "a quorum of "
                          + quorum.size()
                          + " of "
                          + snapshot.rows().size()
                          + " members"));
          if (!snapshot.waitingFor().isEmpty()) {
            lines.add("waiting for " + snapshot.waitingFor());
          }
        });
    if (job.isEmpty()) {
      lines.add("no rank is in a job of several now");
    } else {
      lines.addAll(table(job));
    }
    job.straggler().ifPresent(rank -> lines.add("The others wait most for " + rank.name() + "."));
    if (!stacks) {
      job.report.deadlock().ifPresent(lines::add);
    }
    String text = lines.stream().map(Words::printable).collect(Collectors.joining("\n"));
    return stacks ? text + "\n\n" + job.report.describe(JobReport.Limits.FULL) : text;
  }

  private static List<String> table(JobStatus job) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "rank",
            "host",
            "pid",
            "calls",
            "sent",
            "received",
            "waited",
            "delayed others",
            "for",
            "now"));
    for (RankState rank : job.ranks) {
      List<String> row = new ArrayList<>(List.of(rank.name().replaceFirst("^rank ", "")));
      RankState.Totals totals = rank.totals();
      row.addAll(
          rank.hasAnswered()
              ? List.of(
                  rank.host(),
                  "" + rank.pid(),
                  "" + totals.calls(),
                  Words.size(totals.bytesSent()),
                  Words.size(totals.bytesReceived()),
                  Words.duration(rank.waitedNanos()),
                  Words.duration(job.delayNanos(rank)),
                  rank.waits().isEmpty() ? "-" : Words.duration(JobStatus.callNanos(rank)))
              : Collections.nCopies(rows.getFirst().size() - 2, "-"));
      row.add(job.report.activity(rank));
      rows.add(row);
    }
    int[] widths =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0))
            .toArray();
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, widths.length)
                    .mapToObj(
                        column ->
                            row.get(column)
                                + " ".repeat(widths[column] + 2 - row.get(column).length()))
                    .collect(Collectors.joining())
                    .stripTrailing())
        .toList();
  }
}
