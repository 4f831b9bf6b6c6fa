package dev.ucc.bootstrap;

import static dev.ucc.bootstrap.Job.await;
import static dev.ucc.bootstrap.Job.bytes;
import static dev.ucc.bootstrap.Job.expectNothing;
import static dev.ucc.bootstrap.Job.expectUndisturbed;
import static dev.ucc.bootstrap.Job.next;
import static dev.ucc.bootstrap.Job.sync;
import static dev.ucc.bootstrap.Job.text;
import static dev.ucc.bootstrap.Job.texts;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.bootstrap.Message.Died;
import dev.ucc.bootstrap.Message.Fail;
import dev.ucc.bootstrap.Message.Failed;
import dev.ucc.bootstrap.Message.Get;
import dev.ucc.bootstrap.Message.Inquire;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Put;
import dev.ucc.bootstrap.Message.Tell;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Values, gathers and notes. */
class ExchangeTest {
  @AutoClose private final Job job = new Job(3);
  private List<StoreClient> ranks;

  @BeforeEach
  void join() throws Exception {
    ranks = job.joinAll();
  }

  @Test
  void getWaitsForThatRanksValueWhichOutlivesIt() throws Exception {
    ranks.get(0).send(new Put("address", bytes("zero")));
    Future<byte[]> early = ranks.get(0).get(2, "address");
    sync(ranks.get(0));
    assertFalse(early.isDone());
    ranks.get(2).send(new Put("address", bytes("two")));
    assertEquals("two", text(await(early)));
    ranks.get(2).close();
    assertEquals("two", text(await(ranks.get(1).get(2, "address"))));
    assertEquals("zero", text(await(ranks.get(1).get(0, "address"))));
  }

  @Test
  void gatherOrdersByIndexAmongItsMembersAlone() throws Exception {
    Future<List<byte[]>> early = ranks.get(0).gather(1, "split", 2, 1, bytes("b"));
    sync(ranks.get(0));
    assertFalse(early.isDone());
    assertEquals(
        List.of("a", "b"), texts(await(ranks.get(2).gather(1, "split", 2, 0, bytes("a")))));
    assertEquals(List.of("a", "b"), texts(await(early)));
    expectNothing(ranks.get(1));
  }

  @Test
  void gathersUnderOneKeyMatchInOrder() throws Exception {
    Future<List<byte[]>> first = ranks.get(0).gather(1, "key", 2, 0, bytes("a1"));
    Future<List<byte[]>> second = ranks.get(0).gather(1, "key", 2, 0, bytes("a2"));
    sync(ranks.get(0));
    assertEquals(
        List.of("a1", "b1"), texts(await(ranks.get(1).gather(1, "key", 2, 1, bytes("b1")))));
    assertEquals(
        List.of("a2", "b2"), texts(await(ranks.get(1).gather(1, "key", 2, 1, bytes("b2")))));
    assertEquals(List.of("a1", "b1"), texts(await(first)));
    assertEquals(List.of("a2", "b2"), texts(await(second)));
  }

  @Test
  void gathersOfDifferentSizesDoNotMix() throws Exception {
    Future<List<byte[]>> ofThree = ranks.get(2).gather(1, "key", 3, 2, bytes("x"));
    sync(ranks.get(2));
    Future<List<byte[]>> ofTwo = ranks.get(0).gather(1, "key", 2, 0, bytes("a"));
    sync(ranks.get(0));
    assertEquals(List.of("a", "b"), texts(await(ranks.get(1).gather(1, "key", 2, 1, bytes("b")))));
    assertEquals(List.of("a", "b"), texts(await(ofTwo)));
    assertFalse(ofThree.isDone());
  }

  @Test
  void notesNameTheirSenderAndStayInOrderPastFullSocketBuffers() throws Exception {
    int notes = 300;
    for (int i = 0; i < notes; i++) {
      byte[] note = new byte[MessageCodec.MAX_VALUE_BYTES];
      ByteBuffer.wrap(note).putInt(note.length - Integer.BYTES, i);
      ranks.get(2).send(new Tell(0, note));
    }
    for (int i = 0; i < notes; i++) {
      Tell tell = next(ranks.get(0), Tell.class);
      assertEquals(2, tell.rank());
      assertEquals(
          i, ByteBuffer.wrap(tell.note()).getInt(MessageCodec.MAX_VALUE_BYTES - Integer.BYTES));
    }
  }

  @Test
  void noteToARankThatHasLeftDoesNoHarm() throws Exception {
    ranks.get(2).close();
    ranks.get(0).send(new Tell(2, bytes("late")));
    expectUndisturbed(ranks);
  }

  @Test
  void whatIsOverALimitIsRefusedBeforeItIsSent() throws Exception {
    StoreClient rank = ranks.get(0);
    String key = "é".repeat(256);
    rank.send(new Put(key, new byte[65536]));
    assertEquals(65536, await(rank.get(0, key)).length);
    assertRefused(
        "a key of 257 characters is over the store's limit of 256",
        () -> await(rank.get(0, key + "x")));
    assertRefused(
        "a value of 65537 bytes is over the store's limit of 65536",
        () -> rank.send(new Put("key", new byte[65537])));
    assertRefused(
        "a message of 1048596 bytes is over the store's limit of 1048576",
        () -> rank.send(new Fail(1, List.of(), new byte[1 << 20])));
    assertRefused(
        "index 2 is outside this gather of 2", () -> await(rank.gather(1, "key", 2, 2, bytes(""))));
    expectUndisturbed(ranks);
  }

  static Stream<Message> forbidden() {
    return Stream.of(
        new Get(1, 3, "key"),
        new Tell(-1, bytes("")),
        new Inquire(1, List.of(0, 3), true),
        new Fail(1, List.of(0, 3), bytes("")),
        new Join(2, 3, bytes("")),
        new Died(0, "forged"));
  }

  @ParameterizedTest
  @MethodSource("forbidden")
  void rankThatBreaksTheProtocolIsDroppedWithTheReason(Message message) throws Exception {
    ranks.get(2).send(message);
    assertEquals(-1, next(ranks.get(2), Died.class).rank());
    for (StoreClient survivor : ranks.subList(0, 2)) {
      Died died = next(survivor, Died.class);
      assertEquals(2, died.rank());
      assertTrue(
          died.how().matches("was dropped by the job's store: .*(outside this job|may not send).*"),
          died.how());
    }
    ranks.get(0).send(new Fail(1, List.of(0, 1), bytes("real")));
    assertEquals("real", text(next(ranks.get(0), Failed.class).cause()));
  }

  private static void assertRefused(String message, Executable call) {
    assertEquals(message, assertThrows(IllegalArgumentException.class, call).getMessage());
  }
}
