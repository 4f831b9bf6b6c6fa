package dev.ucc.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ucc.monitor.JobReport;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.Surveys;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Asks the ranks of one context what they are doing. Use on the store's thread. */
final class RankSurveys {
  /** For so long a report serves further askers. */
  private static final long FRESH_NANOS = 300_000_000;

  /** For so long the same report is not logged again. */
  private static final long REPEAT_NANOS = 10_000_000_000L;

  private record Asker(int rank, Message.Explain question) {}

  private final Roster roster;
  private final Surveys<Integer> surveys = new Surveys<>();
  private final List<Asker> askers = new ArrayList<>();
  private String report = "";
  private long reportNanos;
  private String logged = "";
  private long loggedNanos;

  RankSurveys(Roster roster) {
    this.roster = roster;
  }

  /** Gives the receiver a state for each rank, with no wait for the silent ones. */
  void inspect(
      boolean stacks, List<Integer> silent, Consumer<List<RankState>> receiver, long nowNanos) {
    boolean complete = roster.absent().isEmpty();
    List<Integer> asked =
        IntStream.range(0, roster.size())
            .filter(rank -> complete && roster.isConnected(rank) && !silent.contains(rank))
            .boxed()
            .toList();
    surveys.start(
        asked,
        (rank, serial) -> roster.send(rank, new Message.StateWanted(serial, stacks)),
        answers ->
            receiver.accept(
                IntStream.range(0, roster.size())
                    .mapToObj(
                        rank ->
                            answers.getOrDefault(
                                rank, RankState.unknown(rank, condition(rank, complete))))
                    .toList()),
        nowNanos);
  }

  private String condition(int rank, boolean complete) {
    if (!roster.hasJoined(rank)) {
      return "not yet in Ucc.init()";
    } else if (!roster.isConnected(rank)) {
      return "closed or ended";
    }
    return complete ? RankState.SILENT : "in Ucc.init(), waiting for the others";
  }

  /** All who ask meanwhile share one survey. */
  void explain(int rank, Message.Explain question, long nowNanos) {
    askers.add(new Asker(rank, question));
    if (!report.isEmpty() && nowNanos - reportNanos < FRESH_NANOS) {
      answerAskers();
    } else if (askers.size() == 1) {
      inspect(
          true,
          question.silent(),
          states -> {
            report = new JobReport(states).describe(JobReport.Limits.BRIEF);
            reportNanos = nowNanos;
            answerAskers();
          },
          nowNanos);
    }
  }

  private void answerAskers() {
    for (Asker asker : askers) {
      boolean warning = asker.question().warning();
      boolean repeated =
          warning && report.equals(logged) && reportNanos - loggedNanos < REPEAT_NANOS;
      if (warning && !repeated) {
        logged = report;
        loggedNanos = reportNanos;
      }
      roster.send(
          asker.rank(),
          new Message.Values(
              asker.question().request(), repeated ? List.of() : List.of(report.getBytes(UTF_8))));
    }
    askers.clear();
  }

  void answer(int rank, Message.State answer, long nowNanos) {
    surveys.answer(rank, answer.serial(), answer.state(), nowNanos);
  }

  void forget(int rank) {
    surveys.forget(rank);
  }

  /** Returns whether any survey goes on. */
  boolean tick(long nowNanos) {
    return surveys.tick(nowNanos);
  }
}
