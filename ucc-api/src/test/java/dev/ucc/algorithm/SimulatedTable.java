package dev.ucc.algorithm;

import static dev.ucc.CollectiveKind.ALLGATHER;
import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.CollectiveKind.ALLTOALL;
import static dev.ucc.CollectiveKind.BROADCAST;
import static dev.ucc.CollectiveKind.GATHER;
import static dev.ucc.CollectiveKind.REDUCE;
import static dev.ucc.CollectiveKind.REDUCE_SCATTER;
import static dev.ucc.CollectiveKind.SCATTER;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.schedule.NetworkModel;
import dev.ucc.algorithm.schedule.SimulatedCall;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Prints, as Markdown, what the library's choices take on the simulated networks. */
public final class SimulatedTable {
  static final List<CollectiveKind> WITH_A_CHOICE =
      List.of(ALLREDUCE, REDUCE, BROADCAST, REDUCE_SCATTER, ALLGATHER, ALLTOALL, GATHER, SCATTER);

  private static final List<Long> BUFFER_BYTES = List.of(1L << 10, 1L << 17, 1L << 21, 1L << 25);
  private static final List<Long> BLOCK_BYTES = List.of(1L << 6, 1L << 12, 1L << 16);

  private SimulatedTable() {}

  /** Takes the team sizes, or none for those of the manual. */
  public static void main(String[] args) {
    if (!Stream.of(args).allMatch(each -> each.matches("[1-9][0-9]{0,3}") && !each.equals("1"))) {
      System.err.println("scale: a team has from 2 to 9999 ranks, not " + String.join(" ", args));
      System.exit(2);
    }
    List<Integer> teams =
        args.length == 0
            ? List.of(8, 64, 500, 4096)
            : Stream.of(args).map(Integer::valueOf).toList();
    for (NetworkModel model : NetworkModel.ALL) {
      System.out.println("Simulated, " + model.name() + ":\n");
      StringJoiner head = new StringJoiner(" ranks | ", "| Call | ", " ranks |");
      teams.forEach(ranks -> head.add(ranks.toString()));
      System.out.println(head + "\n|" + " --- |".repeat(teams.size() + 1));
      for (CollectiveKind kind : WITH_A_CHOICE) {
        for (long bytes : SimulatedCall.isDivided(kind) ? BLOCK_BYTES : BUFFER_BYTES) {
          printRow(model, kind, bytes, teams);
        }
      }
      System.out.println();
    }
  }

  private static void printRow(
      NetworkModel model, CollectiveKind kind, long bytes, List<Integer> teams) {
    StringJoiner row = new StringJoiner(" | ", "| ", " |");
    row.add(kind + ", " + size(bytes) + (SimulatedCall.isDivided(kind) ? " a block" : ""));
    for (int ranks : teams) {
      SimulatedCall call = new SimulatedCall(kind, ranks, bytes);
      if (call.bytes() > BUFFER_BYTES.getLast()) {
        row.add("");
        continue;
      }
      AlgorithmComparison contest = AlgorithmComparison.hold(model, call, 1);
      String better = contest.regret() < 1.05 ? "" : " (" + describe(contest.best()) + ")";
      row.add(describe(contest.chosen()) + better);
    }
    System.out.println(row);
  }

  private static String describe(Map.Entry<String, Double> result) {
    double micros = result.getValue() / 1000;
    return result.getKey()
        + (micros < 1000
            ? String.format(Locale.ROOT, " %.0f µs", micros)
            : String.format(Locale.ROOT, " %.1f ms", micros / 1000));
  }

  private static String size(long bytes) {
    if (bytes >= 1 << 20) {
      return (bytes >> 20) + " MiB";
    }
    return bytes >= 1 << 10 ? (bytes >> 10) + " KiB" : bytes + " B";
  }
}
