package dev.ucc.core.message;

import static dev.ucc.Team.ANY_SOURCE;
import static dev.ucc.Team.ANY_TAG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MessageMatcherTest {
  /** A message or a receive in the reference, which is two lists that are searched in order. */
  private record Waiting(int source, int tag, long serial, Receive receive) {
    boolean matches(Waiting other) {
      return (source == other.source || source == ANY_SOURCE || other.source == ANY_SOURCE)
          && (tag == other.tag || tag == ANY_TAG || other.tag == ANY_TAG);
    }
  }

  private final PacketPool pool = new PacketPool();
  private MessageMatcher matcher = new MessageMatcher();

  private void arrive(int source, int tag, long serial) {
    Packet message = pool.take(0);
    message.source = source;
    message.offer = Envelope.EAGER;
    message.label0 = tag;
    message.label1 = serial;
    message.complete = true;
    matcher.arrive(message);
  }

  private Receive post(int source, int tag, boolean probing) {
    Receive receive = new Receive(new Recorder(), pool).of(MemorySegment.NULL, 0, 0, false);
    receive.probing = probing;
    matcher.post(receive, source, tag);
    return receive;
  }

  private static List<Long> matched(Receive receive) {
    return ((Recorder) receive.owner).matched;
  }

  @Test
  void aProbeSeesAMessageAndLeavesIt() {
    Receive early = post(1, ANY_TAG, true);
    arrive(1, 7, 100);
    assertEquals(List.of(100L), matched(early));
    assertEquals(List.of(100L), matched(post(ANY_SOURCE, 7, true)));
    assertEquals(List.of(100L), matched(post(1, 7, false)));
    assertNull(matcher.peek(ANY_SOURCE, ANY_TAG));
  }

  @Test
  void aWithdrawnReceiveLeavesItsMessageToTheNext() {
    Receive first = post(1, 7, false);
    Receive second = post(1, 7, false);
    matcher.withdraw(first);
    arrive(1, 7, 100);
    assertEquals(List.of(), matched(first));
    assertEquals(List.of(100L), matched(second));
  }

  /** Long runs of one side make the queues long enough to be indexed. */
  @Property(tries = 150, seed = "13")
  void eachMatchIsTheOldestThatFits(@ForAll long seed) {
    Random random = new Random(seed);
    matcher = new MessageMatcher();
    List<Waiting> messages = new ArrayList<>();
    List<Waiting> receives = new ArrayList<>();
    int tags = 1 + random.nextInt(60);
    int percentMessages = 50;
    for (long serial = 0; serial < 2000; serial++) {
      percentMessages = random.nextInt(200) == 0 ? random.nextInt(101) : percentMessages;
      int source = random.nextInt(4);
      int tag = random.nextInt(tags);
      if (random.nextInt(50) == 0 && !receives.isEmpty()) {
        matcher.withdraw(receives.remove(random.nextInt(receives.size())).receive());
      } else if (random.nextInt(100) < percentMessages) {
        arrive(source, tag, serial);
        Waiting taker = pair(new Waiting(source, tag, serial, null), receives, messages);
        if (taker != null) {
          assertEquals(List.of(serial), matched(taker.receive()));
        }
      } else {
        source = random.nextInt(8) == 0 ? ANY_SOURCE : source;
        tag = random.nextInt(8) == 0 ? ANY_TAG : tag;
        Receive receive = post(source, tag, false);
        Waiting taken = pair(new Waiting(source, tag, serial, receive), messages, receives);
        assertEquals(taken == null ? List.of() : List.of(taken.serial()), matched(receive));
      }
    }
    receives.forEach(left -> assertEquals(List.of(), matched(left.receive())));
  }

  /** Removes and returns the oldest of the others that matches, or else lets the new one wait. */
  private static Waiting pair(Waiting fresh, List<Waiting> others, List<Waiting> alike) {
    for (int i = 0; i < others.size(); i++) {
      if (others.get(i).matches(fresh)) {
        return others.remove(i);
      }
    }
    alike.add(fresh);
    return null;
  }
}
