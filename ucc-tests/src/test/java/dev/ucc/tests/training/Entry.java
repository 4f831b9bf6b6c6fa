package dev.ucc.tests.training;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * A line of a member's log.
 *
 * @param attempt numbers a member's try at a step, uniquely in the job
 * @param step the steps in the member's weights afterwards
 * @param rank its rank in the step's team
 * @param contributors the attempts whose gradients a commit averaged
 */
record Entry(Kind kind, long attempt, long step, long digest, int rank, List<Long> contributors) {
  enum Kind {
    COMMIT,
    ABORT,
    LOAD
  }

  static final String PREFIX = "@ ";
  private static final long ATTEMPTS_A_PROCESS = 1_000_000;

  static long firstAttempt(int process) {
    return process * ATTEMPTS_A_PROCESS;
  }

  static int processOf(long attempt) {
    return (int) (attempt / ATTEMPTS_A_PROCESS);
  }

  static Entry parse(String line) {
    String[] words = line.substring(PREFIX.length()).split(" ", -1);
    return new Entry(
        Kind.valueOf(words[0]),
        Long.parseLong(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]),
        Integer.parseInt(words[4]),
        Stream.of(words).skip(5).map(Long::valueOf).toList());
  }

  @Override
  public String toString() {
    return Stream.concat(Stream.of(kind, attempt, step, digest, rank), contributors.stream())
        .map(String::valueOf)
        .collect(joining(" ", PREFIX, ""));
  }
}
