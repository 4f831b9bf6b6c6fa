package dev.ucc.tests.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.MessageTruncatedException;
import dev.ucc.Pending;
import dev.ucc.Status;
import dev.ucc.Team;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The messages of one step that a rank has yet to receive, and the reference for matching. Taken in
 * the order of posting, each receive must get the first matching message that is left from the
 * sender that its status names.
 */
final class Inbox {
  /** The origin of the values that a buffer holds before its receive. */
  private static final int FILLER = 9999;

  /** What a receive or probe asks for. */
  record Pattern(int source, int tag) {
    boolean matches(Message message) {
      return overlaps(new Pattern(message.from(), message.tag()));
    }

    boolean overlaps(Pattern other) {
      return (source == other.source
              || source == Team.ANY_SOURCE
              || other.source == Team.ANY_SOURCE)
          && (tag == other.tag || tag == Team.ANY_TAG || other.tag == Team.ANY_TAG);
    }
  }

  private final Member member;
  private final SplittableRandom random;
  private final List<Message> left;

  Inbox(Member member, List<Message> messages) {
    this.member = member;
    random = member.random();
    left = new ArrayList<>(messages.stream().filter(each -> each.to() == member.rank()).toList());
  }

  /** Receives all in a random order. Every send must be under way, or need nothing of this rank. */
  void receiveAll(boolean anyTag) {
    while (!left.isEmpty()) {
      if (random.nextBoolean()) {
        receive(pattern(anyTag));
      } else if (!postSeveral(anyTag)) {
        return;
      }
    }
  }

  private Pattern pattern(boolean anyTag) {
    Message message = Generator.pick(random, left);
    return new Pattern(
        random.nextInt(3) == 0 ? Team.ANY_SOURCE : message.from(),
        anyTag && random.nextInt(3) == 0 ? Team.ANY_TAG : message.tag());
  }

  /** Makes a blocking receive, at times after a probe. */
  void receive(Pattern pattern) {
    Pattern narrowed = random.nextInt(3) == 0 ? probe(pattern) : pattern;
    receive(narrowed, buffer -> member.team().receive(buffer, narrowed.source, narrowed.tag));
  }

  void receive(Pattern pattern, Function<Buffer, Status> call) {
    Memory memory = new Memory(random, true);
    Buffer buffer = room(pattern, memory);
    check(pattern, buffer, memory, () -> call.apply(buffer));
  }

  /** Posts a receive, and returns what waits for it and checks it. */
  Runnable post(Pattern pattern) {
    Posted posted = start(pattern);
    return () -> {
      member.await(posted.request);
      check(posted);
    };
  }

  private record Posted(Pattern pattern, Buffer buffer, Memory memory, Pending<Status> request) {}

  private Posted start(Pattern pattern) {
    Memory memory = new Memory(random, false);
    Buffer buffer = room(pattern, memory);
    return new Posted(
        pattern, buffer, memory, member.team().postReceive(buffer, pattern.source, pattern.tag));
  }

  /**
   * Posts receives, each only if a message is left for it whatever the earlier ones take.
   *
   * @return false if it has left the last receive for a later step to wait for
   */
  private boolean postSeveral(boolean anyTag) {
    List<Posted> batch = new ArrayList<>();
    for (int tries = random.nextInt(1, 12); tries > 0; tries--) {
      Pattern pattern = pattern(anyTag);
      long rivals = batch.stream().filter(each -> each.pattern.overlaps(pattern)).count();
      if (left.stream().filter(pattern::matches).count() > rivals) {
        batch.add(start(pattern));
      }
    }
    if (left.size() == 1 && !anyTag) {
      member.later(batch.getFirst().request, () -> check(batch.getFirst()));
      return false;
    }
    (random.nextBoolean() ? batch : batch.reversed()).forEach(each -> member.await(each.request));
    batch.forEach(this::check);
    return true;
  }

  private Pattern probe(Pattern pattern) {
    Optional<Status> found =
        random.nextBoolean()
            ? Optional.of(member.team().probe(pattern.source, pattern.tag))
            : Optional.empty();
    for (long start = System.nanoTime(); found.isEmpty(); Outstanding.yieldWithin(start)) {
      found = member.team().tryProbe(pattern.source, pattern.tag);
    }
    Message message = matched(pattern, found.get());
    return new Pattern(message.from(), message.tag());
  }

  /** Returns a buffer that is mostly long enough for whichever message matches. */
  private Buffer room(Pattern pattern, Memory memory) {
    List<Message> candidates = left.stream().filter(pattern::matches).toList();
    int longest = candidates.stream().mapToInt(Message::count).max().orElseThrow();
    int count = random.nextInt(8) == 0 ? random.nextInt(longest + 1) : longest + random.nextInt(3);
    Element element = candidates.getFirst().element();
    return memory.holding(element, element.values(0, FILLER, count));
  }

  private void check(Posted posted) {
    check(posted.pattern, posted.buffer, posted.memory, posted.request::get);
  }

  private void check(Pattern pattern, Buffer buffer, Memory memory, Supplier<Status> outcome) {
    Status status;
    boolean truncated = false;
    try {
      status = outcome.get();
    } catch (MessageTruncatedException e) {
      status = e.status();
      truncated = true;
    }
    Message message = matched(pattern, status);
    left.remove(message);
    String what = "%s for %s into %d on %s".formatted(message, pattern, buffer.count(), memory);
    assertEquals(message.count() > buffer.count(), truncated, "truncation of " + what);
    long[] expected = message.element().values(0, FILLER, (int) buffer.count());
    System.arraycopy(message.values(), 0, expected, 0, Math.min(message.count(), expected.length));
    message.element().assertHolds(expected, buffer, what);
    memory.close();
  }

  private Message matched(Pattern pattern, Status status) {
    Optional<Message> first =
        left.stream()
            .filter(each -> pattern.matches(each) && each.from() == status.source())
            .findFirst();
    assertTrue(first.isPresent(), () -> pattern + " matches nothing from rank " + status.source());
    Message message = first.get();
    assertEquals(
        List.<Number>of(message.tag(), (long) message.count(), message.bytes()),
        List.<Number>of(status.tag(), status.count(), status.bytes()),
        () -> "tag, count and bytes of " + message + " for " + pattern);
    return message;
  }
}
