package dev.ucc.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.CollectiveKind;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.kit.ForwardingTransport;
import dev.ucc.spi.CallShape;
import dev.ucc.spi.Promise;
import dev.ucc.spi.TlCall;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.TlTeam;
import dev.ucc.spi.Transport;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Transports whose own collectives are wrong in one way must fail the rule about that. */
@Tag("long")
class BrokenCollectivesTest {
  private static final Predicate<CallShape> MAXIMA =
      Tampered.allreduce(DataType.FLOAT64, ReduceOp.MAX);
  private static final Predicate<CallShape> SUMS =
      Tampered.allreduce(DataType.FLOAT64, ReduceOp.SUM);

  private static boolean isAllgather(CallShape call) {
    return call.kind().name().startsWith("allgather");
  }

  private static void assertBreaksOnly(int rule, Transport transport) {
    assertEquals(List.of(rule), Small.of(transport).brokenInSweep());
  }

  static void assertFails(String words, Executable rule) {
    String message = String.valueOf(assertThrows(Throwable.class, rule).getMessage());
    assertTrue(message.contains(words), message);
  }

  /** Changes each float64 of a result. */
  private static void change(Tampered.Turn turn, DoubleUnaryOperator change) {
    for (long at = 0; at < turn.result().byteSize(); at += Double.BYTES) {
      double value = turn.result().get(JAVA_DOUBLE_UNALIGNED, at);
      turn.result().set(JAVA_DOUBLE_UNALIGNED, at, change.applyAsDouble(value));
    }
  }

  /** Changes the last bits of the results that were rounded. */
  private static void misround(Tampered.Turn turn, int bits) {
    change(
        turn,
        value ->
            value == Math.rint(value) || Double.isNaN(value)
                ? value
                : Double.longBitsToDouble(Double.doubleToLongBits(value) ^ bits));
  }

  private static void loseNan(Tampered.Turn turn) {
    change(turn, value -> Double.isNaN(value) ? 0 : value);
  }

  @Test
  void droppingTheLastElementBreaksRule1() {
    assertBreaksOnly(
        1,
        Tampered.after(
            call -> call.kind().equals(CollectiveKind.ALLGATHER),
            turn ->
                turn.result().asSlice(Math.max(0, turn.result().byteSize() - 1)).fill((byte) 0)));
  }

  @Test
  void usingTheSourceAsScratchBreaksRule2() {
    assertBreaksOnly(
        2,
        Tampered.after(
            BrokenCollectivesTest::isAllgather,
            turn -> {
              if (!turn.call().inPlace() && !turn.call().source().isReadOnly()) {
                turn.call().source().fill((byte) 0);
              }
            }));
  }

  @Test
  void clearingTheGapsBetweenBlocksBreaksRule3() {
    assertBreaksOnly(
        3,
        new Tampered(BrokenCollectivesTest::isAllgather) {
          @Override
          void start(Turn turn) {
            if (!turn.call().inPlace()) {
              turn.result().fill((byte) 0);
            }
            super.start(turn);
          }
        });
  }

  @Test
  void leavingTheWorkToAnotherTransportBreaksRule4() {
    Transport idle =
        new Tampered(BrokenCollectivesTest::isAllgather) {
          @Override
          boolean init(TlTeam real) throws IOException {
            throw new IOException("this transport never starts");
          }
        };
    assertEquals(List.of(4), Small.of(idle, "tcp").brokenInSweep());
  }

  @Test
  void completingEarlyBreaksRule5() {
    Transport hasty =
        new Tampered(_ -> true) {
          @Override
          int progress(Turn turn) {
            return TlTask.DONE;
          }
        };
    assertFails("before rank 0 had called it", Small.of(hasty)::rule05_barriersWait);
  }

  @Test
  void waitingInsideProgressBreaksRule6() {
    Transport blocking =
        new Tampered(_ -> true) {
          @Override
          int progress(Turn turn) throws IOException {
            long start = System.nanoTime();
            while (super.progress(turn) != TlTask.DONE) {
              if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(1)) {
                throw new IOException("deadlock");
              }
              LockSupport.parkNanos(100_000);
            }
            return TlTask.DONE;
          }
        };
    assertFails("deadlock", Small.of(blocking)::rule06_postedCallsKeepOrder);
  }

  @Test
  void roundingByRankBreaksRule7() {
    assertBreaksOnly(7, Tampered.after(SUMS, turn -> misround(turn, turn.rank())));
  }

  @Test
  void roundingByJobBreaksRule8() {
    assertBreaksOnly(
        8, Tampered.after(SUMS, turn -> misround(turn, turn.jobId().hashCode() >>> 1)));
  }

  @Test
  void losingNanBreaksRule9() {
    assertBreaksOnly(9, Tampered.after(MAXIMA, BrokenCollectivesTest::loseNan));
  }

  @Test
  void losingNanIsAllowedWithoutThePromise() {
    Transport modest =
        new ForwardingTransport(Tampered.after(MAXIMA, BrokenCollectivesTest::loseNan)) {
          @Override
          public Set<Promise> promises() {
            return Set.of(Promise.SAME_ON_ALL_RANKS);
          }
        };
    assertEquals(List.of(), Small.of(modest).brokenInSweep());
  }

  @Test
  void summingInHalvesBreaksRule10() {
    Consumer<Tampered.Turn> overflow =
        turn -> {
          for (long at = 0; at < turn.result().byteSize(); at += Short.BYTES) {
            float sum = 2 * Float.float16ToFloat(turn.result().get(JAVA_SHORT_UNALIGNED, at));
            float average = Float.float16ToFloat(Float.floatToFloat16(sum)) / 2;
            turn.result().set(JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16(average));
          }
        };
    assertBreaksOnly(
        10, Tampered.after(Tampered.allreduce(DataType.FLOAT16, ReduceOp.AVG), overflow));
  }

  @Test
  void anAverageThatWrapsBreaksRule11() {
    Consumer<Tampered.Turn> wrap =
        turn -> {
          for (long at = 0; at < turn.result().byteSize(); at++) {
            turn.result()
                .set(JAVA_BYTE, at, (byte) ((byte) (2 * turn.result().get(JAVA_BYTE, at)) / 2));
          }
        };
    assertBreaksOnly(11, Tampered.after(Tampered.allreduce(DataType.INT8, ReduceOp.AVG), wrap));
  }

  @Test
  void takingSentDataAlongOnClosingBreaksRule18() {
    Transport grasping =
        new Tampered(_ -> true) {
          private volatile boolean rootClosed;

          @Override
          void closed(int rank) {
            rootClosed = true;
          }

          @Override
          int progress(Turn turn) throws IOException {
            if (turn.rank() == 0 || !turn.call().kind().equals(CollectiveKind.BROADCAST)) {
              return super.progress(turn);
            }
            // A reader that is slower than the root, and then finds its memory gone.
            return rootClosed ? TlTask.DONE : TlTask.IDLE;
          }
        };
    assertFails(
        "the data of rank 0 is wrong", Small.of(grasping, "tcp")::rule18_sentDataOutlivesItsSender);
  }

  @Test
  void writingAfterAnAbortBreaksRule24() {
    Map<Integer, MemorySegment> abandoned = new ConcurrentHashMap<>();
    Transport lingering =
        new Tampered(_ -> true) {
          @Override
          void abandon(Turn turn) {
            abandoned.put(turn.rank(), turn.result());
            super.abandon(turn);
          }

          @Override
          void start(Turn turn) {
            abandoned.getOrDefault(turn.rank(), MemorySegment.NULL).fill((byte) 0);
            super.start(turn);
          }
        };
    assertFails("changed after its call had failed", Small.of(lingering)::rule24_abortEndsCalls);
  }

  @Test
  void sendingNoSignatureBreaksRule23() {
    Transport trusting =
        new Tampered(_ -> true) {
          @Override
          void start(Turn turn) {
            turn.real().start(unsigned(turn.call()));
          }
        };
    assertFails("against", Small.of(trusting)::rule23_mismatchIsFound);
  }

  private static TlCall unsigned(TlCall call) {
    InvocationHandler handler =
        (_, method, arguments) ->
            switch (method.getName()) {
              case "signature" -> 0L;
              case "checkSignature" -> null;
              default -> method.invoke(call, arguments);
            };
    return (TlCall)
        Proxy.newProxyInstance(
            TlCall.class.getClassLoader(), new Class<?>[] {TlCall.class}, handler);
  }
}
