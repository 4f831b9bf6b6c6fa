package dev.ucc.tests.api;

import static dev.ucc.ReduceOp.SUM;
import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.tests.api.Jobs.LARGE;
import static dev.ucc.tests.api.Jobs.assertRefused;
import static dev.ucc.tests.api.Jobs.assertWorks;
import static dev.ucc.tests.api.Jobs.contents;
import static dev.ucc.tests.api.Jobs.ints;
import static dev.ucc.tests.api.Jobs.on;
import static dev.ucc.tests.api.Jobs.pattern;
import static dev.ucc.tests.api.Jobs.patternSum;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveMismatchException;
import dev.ucc.DataType;
import dev.ucc.ReduceOp;
import dev.ucc.Request;
import dev.ucc.Team;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Scalars, lists, byte arrays, views and allocated memory. */
class ConveniencesTest {
  @OnEachTransport
  void scalarsKeepTheirType(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              assertEquals((1L << 60) + 2, team.allreduce((1L << 60) + team.rank(), ReduceOp.MAX));
              assertEquals(1.5, team.allreduce(team.rank() + 0.5, ReduceOp.AVG));
              assertEquals(
                  Double.NaN, team.allreduce(team.rank() == 1 ? Double.NaN : 0, ReduceOp.MIN));
            });
  }

  @OnEachTransport
  void aListOfManyBuffersTakesFewCalls(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              List<int[]> arrays = new ArrayList<>();
              for (int i = 0; i < 400; i++) {
                arrays.add(pattern(team.rank(), i == 200 ? 40_000 : 4 * i));
              }
              double[] reals = {team.rank(), 0.5};
              List<Buffer> buffers = new ArrayList<>(arrays.stream().map(Buffer::of).toList());
              buffers.add(7, Buffer.of(reals).slice(1, 1));
              buffers.add(Buffer.of(reals).slice(0, 1));
              team.allreduce(buffers, SUM);
              arrays.forEach(array -> assertArrayEquals(patternSum(3, array.length), array));
              assertArrayEquals(new double[] {3, 1.5}, reals);
              // The comparison of the lists, the large buffer, two buckets of ints, one of doubles.
              assertEquals(5, team.context().statistics().calls());
              team.allreduce(List.of(), SUM);
            });
  }

  @Test
  void listsThatDifferAreAMismatchThoughTheirTotalsAgree() {
    on("shm")
        .runLocal(
            2,
            team -> {
              List<Buffer> buffers = List.of(ints(1 + team.rank()), ints(2 - team.rank()));
              assertThrows(CollectiveMismatchException.class, () -> team.allreduce(buffers, SUM));
              assertWorks(team);
            });
  }

  @OnEachTransport
  void bytesTravelWithoutTheirLengthsBeingKnown(String transport) {
    List<byte[]> all = List.of(new byte[] {1, 2}, new byte[0], new byte[300_000]);
    new Random(1).nextBytes(all.get(2));
    on(transport)
        .runLocal(
            3,
            team -> {
              byte[] own = all.get(team.rank());
              assertArrayEquals(all.toArray(), team.allgatherBytes(own).toArray());
              for (int root = 0; root < 3; root++) {
                assertArrayEquals(
                    all.get(root), team.broadcastBytes(root == team.rank() ? own : null, root));
              }
            });
  }

  @OnEachTransport
  void anNioBufferIsViewedFromPositionToLimit(String transport) {
    on(transport)
        .runLocal(
            3,
            team -> {
              ByteBuffer bytes =
                  team.rank() == 0 ? ByteBuffer.allocateDirect(17) : ByteBuffer.allocate(17);
              IntBuffer view =
                  team.rank() == 2
                      ? IntBuffer.wrap(new int[5], 1, 4).slice()
                      : bytes.position(1).order(ByteOrder.nativeOrder()).asIntBuffer();
              view.put(new int[] {1, 2, 3, 4}).position(1).limit(3);
              team.allreduce(Buffer.of(view), SUM);
              assertEquals(1, view.position());
              assertEquals(IntBuffer.wrap(new int[] {1, 6, 9, 4}), view.clear());
            });
  }

  @OnEachTransport
  void allocatedMemoryIsZeroedAndLastsUntilItIsFreed(String transport) {
    on(transport)
        .runLocal(
            3,
            world -> {
              Team team = world.duplicate();
              Buffer empty = team.allocate(DataType.INT32, 0);
              Buffer uneven = team.allocate(DataType.INT32, 1000L * team.rank());
              Buffer buffer = team.allocate(DataType.INT32, LARGE);
              assertArrayEquals(new int[1000 * team.rank()], contents(uneven));
              assertArrayEquals(new int[LARGE], contents(buffer));
              for (Team user : List.of(team, world)) {
                buffer.copyFrom(Buffer.of(pattern(team.rank(), LARGE)));
                user.allreduce(buffer, SUM);
                assertArrayEquals(patternSum(3, LARGE), contents(buffer));
              }
              assertRefused(() -> team.free(buffer.slice(0, 1)), "free", "whole");
              assertRefused(() -> world.free(buffer), "free", "this team");
              team.free(empty);
              assertRefused(() -> team.free(empty), "free", "not yet freed");

              // Rank 0 frees its part, and meets the others' with a plain array.
              Buffer own = team.rank() == 0 ? ints(LARGE) : buffer;
              if (team.rank() == 0) {
                team.free(buffer);
                assertRefused(() -> team.broadcast(buffer, 1), "broadcast", "freed");
              }
              team.broadcast(own, 1);
              assertArrayEquals(patternSum(3, LARGE), contents(own));
              team.close();
              assertFalse(uneven.segment().scope().isAlive());
            });
  }

  @OnEachTransport
  void memoryInUseIsNotFreed(String transport) {
    on(transport)
        .runLocal(
            2,
            world -> {
              Team twin = world.duplicate();
              Buffer buffer = world.allocate(DataType.INT32, 4);
              Request receive = world.postReceive(buffer.slice(1, 1), ANY_SOURCE, 0);
              assertRefused(() -> world.free(buffer), "free", "in use by receive");
              assertTrue(receive.cancel());
              if (world.rank() == 1) {
                world.barrier();
              }
              Request call = twin.post(Collective.allreduce(buffer, SUM));
              if (world.rank() == 0) {
                assertRefused(() -> world.free(buffer), "free", "in use by allreduce");
                world.barrier();
              }
              call.await();
              world.free(buffer);
            });
  }
}
