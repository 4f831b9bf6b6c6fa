package dev.ucc.bootstrap;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Message.Joined;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackingTest {
  private static final List<String> CARDS =
      IntStream.range(0, 20).mapToObj(rank -> "rank " + rank + " agrees".repeat(200)).toList();

  private static byte[] joined(List<String> cards) {
    return MessageCodec.encode(new Joined("job", cards.stream().map(Job::bytes).toList()));
  }

  @Test
  void aLongFrameShrinksAndAShortOneStays() {
    byte[] frame = joined(CARDS);
    assertTrue(FrameCompression.pack(frame).length < frame.length / 10);
    assertArrayEquals(frame, FrameCompression.unpack(FrameCompression.pack(frame)));
    byte[] small = joined(CARDS.subList(0, 2));
    assertSame(small, FrameCompression.unpack(FrameCompression.pack(small)));
  }

  @Test
  void aDamagedFrameIsRefused() {
    byte[] packed = FrameCompression.pack(joined(CARDS));
    byte[] cut = Arrays.copyOf(packed, packed.length / 2);
    assertThrows(IllegalArgumentException.class, () -> FrameCompression.unpack(cut));
  }

  @Test
  void everyRankGetsAllCardsOfALargeJob() throws Exception {
    try (Job job = new Job(CARDS.size())) {
      List<StoreClient> ranks = new ArrayList<>();
      for (int rank = 0; rank < CARDS.size(); rank++) {
        ranks.add(job.connect(Rendezvous.inProcess(job.store, rank)));
        ranks.getLast().send(new Message.Join(rank, CARDS.size(), Job.bytes(CARDS.get(rank))));
      }
      for (StoreClient rank : ranks) {
        assertEquals(CARDS, Job.texts(Job.next(rank, Joined.class).cards()));
      }
    }
  }
}
