package dev.ucc.kit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** A sum of int32 values in the subject's memory, for the rules that need just some call. */
final class SampleSum implements AutoCloseable {
  final Buffer buffer;

  private final Team team;
  private final MemoryKind.Area area;
  private final int salt;

  /** Makes a buffer whose values depend on the rank, the place and the salt. */
  SampleSum(Subject subject, Team team, int count, int salt) {
    this.team = team;
    this.salt = salt;
    MemoryKind kind =
        subject.memory().stream().filter(each -> !each.isConfined()).findFirst().orElseThrow();
    area = kind.open(team, (long) count * Integer.BYTES);
    buffer = area.take(DataType.INT32, count);
    area.write(buffer, MemorySegment.ofArray(values(team.rank() + 1)));
  }

  /** Runs one sum to its end, and checks it. */
  static void sum(Subject subject, Team team, int count) {
    try (SampleSum probe = new SampleSum(subject, team, count, count)) {
      team.run(probe.call());
      probe.assertSummed();
    }
  }

  Collective call() {
    return Collective.allreduce(buffer, ReduceOp.SUM);
  }

  Request post() {
    return team.post(call());
  }

  void assertSummed() {
    assertArrayEquals(values(team.size() * (team.size() + 1) / 2), read(), "a sum is wrong");
  }

  /** Asserts that the buffer holds what a rank's held at first. */
  void assertFrom(int rank) {
    assertArrayEquals(values(rank + 1), read(), "the data of rank " + rank + " is wrong");
  }

  int[] read() {
    MemorySegment contents = area.read(buffer);
    int[] values = new int[(int) buffer.count()];
    MemorySegment.ofArray(values).copyFrom(contents);
    return values;
  }

  private int[] values(int factor) {
    int[] values = new int[(int) buffer.count()];
    Arrays.setAll(values, i -> factor * (i + 1 + 1000 * salt));
    return values;
  }

  @Override
  public void close() {
    area.close();
  }
}
