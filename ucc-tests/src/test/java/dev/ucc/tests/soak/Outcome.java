package dev.ucc.tests.soak;

import dev.ucc.CollectiveTimeoutException;
import dev.ucc.PeerFailedException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/**
 * How a {@link SoakRank}'s command has ended.
 *
 * @param type {@link #OK}, {@link #GONE} or the simple name of an exception
 * @param ranks the ranks that the exception blames
 * @param nanos when this process learnt of it
 */
public record Outcome(String type, List<Integer> ranks, String text, long nanos) {
  public static final String OK = "ok";

  /** The process ended before it answered. */
  public static final String GONE = "gone";

  static Outcome of(String type, String text) {
    return new Outcome(type, List.of(), text, System.nanoTime());
  }

  static Outcome of(Throwable thrown) {
    List<Integer> ranks =
        switch (thrown) {
          case PeerFailedException e -> List.of(e.failedRank());
          case CollectiveTimeoutException e -> e.absentRanks();
          default -> List.of();
        };
    return new Outcome(
        thrown.getClass().getSimpleName(), ranks, "" + thrown.getMessage(), System.nanoTime());
  }

  public boolean isOk() {
    return type.equals(OK);
  }

  public boolean is(Class<? extends Throwable> exception) {
    return type.equals(exception.getSimpleName());
  }

  String encode() {
    String blamed = ranks.stream().map(String::valueOf).collect(Collectors.joining(","));
    return String.join("\t", type, blamed, text.replace('\n', '\f'));
  }

  static Outcome decode(String line) {
    String[] parts = line.split("\t", 3);
    List<Integer> ranks =
        Arrays.stream(parts[1].split(",")).filter(s -> !s.isEmpty()).map(Integer::valueOf).toList();
    return new Outcome(parts[0], ranks, parts[2].replace('\f', '\n'), System.nanoTime());
  }

  @Override
  public String toString() {
    return type + ranks + ": " + text;
  }
}
