package dev.ucc.kit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.ucc.spi.MessageBuffer;
import dev.ucc.spi.MessageLink;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Checks a {@link MessageLink}'s own methods, from rank 0 to rank 1 of a {@link LinkedPair}. */
final class MessageRules {
  private static final int LONG_BYTES = 8 << 20;
  private static final List<Integer> LENGTHS = List.of(0, 1, 100, 9000, 70_000, 300_000, 3 << 20);

  /** The link's stream has tags 0 and 1. The last two differ only in their highest bit. */
  private static final List<Long> TAGS = List.of(2L, MessageLink.MAX_TAG >> 1, MessageLink.MAX_TAG);

  private static final byte BLANK = 0x5A;

  /** A rule. */
  interface Check {
    void run(MessageRules rules) throws IOException;
  }

  private final LinkedPair rig;
  private final MessageLink sender;
  private final MessageLink receiver;

  private MessageRules(LinkedPair rig) {
    this.rig = rig;
    sender = rig.link(0).messages().orElseThrow();
    receiver = rig.link(1).messages().orElseThrow();
  }

  /** Runs a rule, if the transport moves messages itself. */
  static void run(Subject subject, Check check) {
    LinkedPair.linked(
        subject,
        rig -> {
          if (rig.link(0).messages().isPresent()) {
            check.run(new MessageRules(rig));
          }
        });
  }

  private static MemorySegment random(long bytes, long seed) {
    byte[] values = new byte[(int) bytes];
    new Random(seed).nextBytes(values);
    return Arena.ofAuto().allocate(bytes + 1).copyFrom(MemorySegment.ofArray(values));
  }

  private static MemorySegment blank(long bytes) {
    return Arena.ofAuto().allocate(bytes).fill(BLANK);
  }

  private static boolean isOver(MessageBuffer buffer) throws IOException {
    return buffer.poll() != MessageBuffer.PENDING;
  }

  private void drive(int rounds) throws IOException {
    int[] left = {rounds};
    rig.until("driving the contexts takes too long", () -> --left[0] < 0);
  }

  void matchByTagInOrder() throws IOException {
    for (boolean receivesFirst : List.of(true, false)) {
      List<Message> messages = new ArrayList<>();
      for (long tag : TAGS) {
        for (int length : LENGTHS) {
          messages.add(new Message(tag, length, messages.size()));
        }
      }
      // Each tag keeps its order, but the receives take the tags the other way round.
      List<Message> byTagDownwards =
          messages.stream().sorted(Comparator.comparingLong(each -> -each.tag)).toList();
      for (boolean receiving : List.of(receivesFirst, !receivesFirst)) {
        for (Message message : receiving ? byTagDownwards : messages) {
          if (receiving) {
            message.in.receive(message.tag);
          } else {
            message.out.send(message.tag, message.length);
          }
        }
        drive(100);
      }
      for (Message message : messages) {
        message.check();
      }
    }
  }

  /** Both ends of a message. Their memory is by turns registered and wrapped. */
  private final class Message {
    final long tag;
    final int length;
    final MemorySegment sent;
    final MemorySegment room = blank(LENGTHS.getLast() + 1L);
    final MessageBuffer out;
    final MessageBuffer in;

    Message(long tag, int length, int number) throws IOException {
      this.tag = tag;
      this.length = length;
      sent = random(length, number);
      out = number % 2 == 0 ? sender.register(sent) : sender.wrap(sent.asReadOnly());
      in = number % 4 < 2 ? receiver.register(room) : receiver.wrap(room);
    }

    void check() throws IOException {
      String name = "the message of " + length + " bytes with tag " + tag;
      rig.until(name + " did not complete", () -> isOver(in) && isOver(out));
      assertEquals(length, in.poll(), "the length received for " + name);
      assertEquals(
          -1,
          room.asSlice(0, length).mismatch(sent.asSlice(0, length)),
          "the first wrong byte of " + name);
      assertEquals(BLANK, room.get(JAVA_BYTE, length), "the byte after " + name);
      in.close();
      out.close();
    }
  }

  void closedBufferIsLeftAlone() throws IOException {
    MemorySegment room = blank(LONG_BYTES);
    MessageBuffer unmatched = receiver.wrap(room);
    unmatched.receive(2);
    unmatched.close();
    assertSendEnds(2);
    assertEquals(-1, room.mismatch(blank(LONG_BYTES)), "the first byte changed after closing");
    assertLinkGoesOn();

    // The sender stands still while the receive closes, so the transport may break the link.
    MessageBuffer matched = receiver.wrap(room);
    matched.receive(4);
    MessageBuffer out = sender.wrap(random(LONG_BYTES, 1));
    out.send(4, LONG_BYTES);
    rig.until("nothing arrived", () -> isOver(matched) || room.get(JAVA_BYTE, 0) != BLANK);
    matched.close();
    room.fill(BLANK);
    drive(2000);
    assertEquals(-1, room.mismatch(blank(LONG_BYTES)), "the first byte changed after closing");
    rig.link(0).close();
  }

  private void assertSendEnds(long tag) throws IOException {
    try (MessageBuffer out = sender.wrap(random(LONG_BYTES, tag))) {
      out.send(tag, LONG_BYTES);
      rig.until("a send did not end, after its receive was closed", () -> isOver(out));
      drive(100);
    }
  }

  private void assertLinkGoesOn() throws IOException {
    Message next = new Message(3, LENGTHS.getLast(), 3);
    next.in.receive(next.tag);
    next.out.send(next.tag, next.length);
    next.check();
  }

  /** The C library gives so long a block back to the system, so a late write would crash. */
  void wrappedArenaMayClose() throws IOException {
    MessageBuffer in;
    MessageBuffer unposted;
    try (Arena arena = Arena.ofShared()) {
      in = receiver.wrap(arena.allocate(8L * LONG_BYTES));
      in.receive(2);
      unposted = sender.wrap(arena.allocate(8L * LONG_BYTES));
    }
    assertThrows(IllegalStateException.class, () -> unposted.send(4, LONG_BYTES));
    assertSendEnds(2);
    assertThrows(IllegalStateException.class, in::poll);
    in.close();
    unposted.close();
    assertLinkGoesOn();
  }
}
