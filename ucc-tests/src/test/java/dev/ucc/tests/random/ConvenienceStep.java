package dev.ucc.tests.random;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.ucc.Buffer;
import dev.ucc.ReduceOp;
import dev.ucc.Team;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The calls that are made of several collectives.
 *
 * @param counts one for each rank
 */
record ConvenienceStep(int number, int root, List<Integer> counts) implements Step {
  @Override
  public void run(Member member) {
    Team team = member.team();
    byte[] own = bytes(team.rank());
    assertArrayEquals(bytes(root), team.broadcastBytes(own, root), "broadcastBytes");
    List<byte[]> all = team.allgatherBytes(own);
    assertEquals(team.size(), all.size(), "allgatherBytes");
    for (int rank = 0; rank < team.size(); rank++) {
      assertArrayEquals(bytes(rank), all.get(rank), "allgatherBytes");
    }
    Memory memory = new Memory(member.random(), true);
    List<Buffer> buffers = new ArrayList<>();
    for (int count : counts) {
      buffers.add(
          memory.holding(element(count), element(count).values(number, team.rank(), count)));
    }
    team.allreduce(buffers, ReduceOp.SUM);
    for (Buffer buffer : buffers) {
      long[] sums = new long[(int) buffer.count()];
      Element element = element(sums.length);
      Arrays.setAll(sums, i -> Operator.SUM.reduce(element, number, team.size(), i));
      element.assertHolds(sums, buffer, "the allreduce of a list on " + memory);
    }
    memory.close();
  }

  private static Element element(int count) {
    return count % 2 == 0 ? Element.INT : Element.FLOAT;
  }

  private byte[] bytes(int rank) {
    byte[] bytes = new byte[counts.get(rank)];
    Element.BYTE.write(Buffer.of(bytes), Element.BYTE.values(number, rank, bytes.length));
    return bytes;
  }
}
