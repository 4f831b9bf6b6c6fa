package dev.ucc.tools.perf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The benchmark's check must accept every right result, and find a single wrong bit. */
class WorkloadTest {
  private static final int ROOT = 1;

  private static Experiment experiment(CollectiveKind kind, DataType type, ReduceOp op, int turn) {
    return new Experiment(
        kind,
        List.of(3_500L * type.byteSize()),
        type,
        op,
        List.of(Memory.values()).get(turn % 3),
        List.of(Mode.values()).get(turn / 3 % 3),
        ROOT,
        2,
        false);
  }

  private static void check(Experiment experiment, Team team) {
    boolean hasResult =
        switch (experiment.flow()) {
          case SIGNAL -> false;
          case REDUCE, GATHER -> team.rank() == ROOT;
          case EXCLUSIVE_SCAN -> team.rank() > 0;
          default -> true;
        };
    long count = experiment.blockCounts(team.size()).getLast();
    try (Workload workload = new Workload(experiment, team)) {
      workload.wipe(count);
      if (hasResult && experiment.flow() != DataFlow.BROADCAST) {
        assertTrue(workload.firstWrong(count).isPresent(), experiment.toString());
      }
      experiment.mode().call(team, workload.collective(count)).run();
      assertEquals(OptionalLong.empty(), workload.firstWrong(count), experiment.toString());
      if (hasResult) {
        Buffer result = workload.result(count);
        flipLast(result);
        assertEquals(
            OptionalLong.of(result.count() - 1), workload.firstWrong(count), experiment.toString());
      }
    }
  }

  private static void flipLast(Buffer buffer) {
    var last = buffer.slice(buffer.count() - 1, 1).segment();
    last.set(JAVA_BYTE, 0, (byte) (last.get(JAVA_BYTE, 0) ^ 1));
  }

  @Test
  void everyCollectiveIsChecked() {
    Ucc.runLocal(
        3,
        team -> {
          int turn = 0;
          for (CollectiveKind kind : CollectiveKind.all()) {
            check(experiment(kind, DataType.FLOAT32, ReduceOp.AVG, turn++), team);
          }
        });
  }

  @Test
  @Tag("long")
  void everyTypeAndOperatorIsChecked() {
    Ucc.runLocal(
        3,
        team -> {
          int turn = 0;
          for (DataType type : DataType.builtIn()) {
            for (ReduceOp op : ReduceOp.builtIn()) {
              if (op.supports(type)) {
                check(experiment(CollectiveKind.SCAN, type, op, turn++), team);
              }
            }
          }
        });
  }

  @Test
  void aWrongResultOnOneRankFailsAll() {
    Experiment experiment = experiment(CollectiveKind.ALLREDUCE, DataType.INT32, ReduceOp.SUM, 0);
    Ucc.runLocal(
        2,
        team -> {
          Benchmark benchmark = new Benchmark(experiment, team.rank() == 1 ? faulty(team) : team);
          String message =
              assertThrows(UccException.class, () -> benchmark.run(_ -> {})).getMessage();
          assertTrue(message.endsWith("wrong result: element 3499 on rank 1"), message);
        });
  }

  static Team faulty(Team team) {
    return (Team)
        Proxy.newProxyInstance(
            Team.class.getClassLoader(),
            new Class<?>[] {Team.class},
            (_, method, arguments) -> {
              Object result = method.invoke(team, arguments);
              if (arguments != null && arguments[0] instanceof Collective collective) {
                flipLast(collective.destination());
              }
              return result;
            });
  }
}
