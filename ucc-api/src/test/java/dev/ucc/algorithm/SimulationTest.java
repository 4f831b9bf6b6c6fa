package dev.ucc.algorithm;

import static dev.ucc.CollectiveKind.ALLREDUCE;
import static dev.ucc.CollectiveKind.BARRIER;
import static dev.ucc.algorithm.schedule.NetworkModel.ETHERNET_25;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveKind;
import dev.ucc.algorithm.allreduce.HalvingAllreduce;
import dev.ucc.algorithm.allreduce.RingAllreduce;
import dev.ucc.algorithm.barrier.DisseminationBarrier;
import dev.ucc.algorithm.gather.LinearGather;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.NetworkModel;
import dev.ucc.algorithm.schedule.Schedule;
import dev.ucc.algorithm.schedule.SimulatedCall;
import dev.ucc.algorithm.schedule.SimulatedNetwork;
import dev.ucc.algorithm.schedule.SimulatedNetwork.Cost;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Times here are virtual, so they are the same on every machine. */
class SimulationTest {
  private static final int MIB = 1 << 20;

  private static Cost cost(Algorithm algorithm, int ranks, long bytes) {
    SimulatedCall call = new SimulatedCall(algorithm.kind(), ranks, bytes);
    return SimulatedNetwork.run(ETHERNET_25, algorithm, call, POSITIVE_INFINITY);
  }

  private static Algorithm planning(Consumer<Schedule> steps) {
    return new Algorithm("made_up", BARRIER) {
      @Override
      public void plan(Schedule s) {
        steps.accept(s);
      }
    };
  }

  @Test
  void theClockAgreesWithWhatCanBeWorkedOutByHand() {
    double hop = 2_000 + 56 / 3.0 + 15_000 + 2_000;
    assertEquals(12 * hop, cost(new DisseminationBarrier(), 4096, 0).nanos(), 1e-6);
    // Each of 2 (p - 1) steps moves a slice of 3,000 bytes, and half of them add it.
    double ring = 18 * (hop + 3_000 / 3.0) + 9 * (20 + 3_000 / 10.0);
    assertEquals(ring, cost(new RingAllreduce(), 10, 30_000).nanos(), 1e-6);
    // Senders share the root's port.
    double gather = cost(new LinearGather(CollectiveKind.GATHER), 101, 90_000).nanos();
    assertEquals(100 * 90_000 / 3.0, gather, 0.01 * gather);
  }

  @Test
  void aFaultyAlgorithmIsFound() {
    assertFault("waits for ever", s -> s.receive(1 - s.team.all().me(), Schedule.SCRATCH, 8));
    assertFault("never received", s -> s.send(1 - s.team.all().me(), Schedule.SCRATCH, 8));
    assertFault("length", s -> s.shift(s.team.all(), 1, Schedule.SCRATCH, 8, Schedule.SCRATCH, 4));
  }

  private static void assertFault(String words, Consumer<Schedule> steps) {
    String text =
        assertThrows(AssertionError.class, () -> cost(planning(steps), 2, 0)).getMessage();
    assertTrue(text.contains(words), text);
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 7, 8, 13, 16, 17, 24, 47, 64, 200})
  void theChoiceIsNearTheBestAtEverySize(int ranks) {
    for (CollectiveKind kind : SimulatedTable.WITH_A_CHOICE) {
      long most = 16L * MIB / (SimulatedCall.isDivided(kind) ? ranks : 1);
      for (long bytes = 192; bytes <= most; bytes *= ranks > 64 ? 8 : 2) {
        for (NetworkModel model : NetworkModel.ALL) {
          assertNearTheBest(model, new SimulatedCall(kind, ranks, bytes));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"4096, 1048576", "1000, 131072"})
  @Tag("long")
  void soItIsForAnAllreduceAmongThousands(int ranks, long bytes) {
    assertNearTheBest(ETHERNET_25, new SimulatedCall(ALLREDUCE, ranks, bytes));
  }

  private static void assertNearTheBest(NetworkModel model, SimulatedCall call) {
    AlgorithmComparison contest = AlgorithmComparison.hold(model, call, 1);
    assertTrue(contest.regret() <= 1.6, () -> call + ", " + model.name() + ": " + contest);
  }

  @Test
  void halvingKeepsToItsFormulasAtAnySize() {
    for (int ranks : new int[] {5, 64, 1000, 4096}) {
      int rounds = Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
      Cost cost = cost(new HalvingAllreduce(), ranks, 400L * ranks);
      assertEquals(2 * 400L * (ranks - 1), cost.bytes());
      assertTrue(cost.messages() >= 2L * rounds && cost.messages() <= 4L * rounds, cost.toString());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 24})
  @Tag("long")
  void noAlgorithmNeedsMoreScratchFor640MebibytesThanFor64(int ranks) {
    for (Algorithm algorithm : Algorithms.SHARED) {
      int blocks = SimulatedCall.isDivided(algorithm.kind()) ? ranks : 1;
      long scratch = cost(algorithm, ranks, 64L * MIB / blocks & -4).scratchBytes();
      String name = algorithm.kind() + " " + algorithm.name();
      assertEquals(scratch, cost(algorithm, ranks, 640L * MIB / blocks & -4).scratchBytes(), name);
      assertTrue(scratch <= 8 * MIB + 1024, name + " takes " + scratch);
    }
  }
}
