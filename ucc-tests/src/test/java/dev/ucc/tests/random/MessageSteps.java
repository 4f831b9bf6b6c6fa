package dev.ucc.tests.random;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.tests.random.Inbox.Pattern;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The steps of users' messages. No two steps use the same tag. */
sealed interface MessageSteps extends Step {
  /** The tags of step {@code n} start at {@code n * TAGS}. No message has the last of them. */
  int TAGS = 1000;

  /**
   * All sends start, other steps may run, and then each rank receives in an order of its own.
   *
   * @param anyTag whether receives may ask for any tag; no earlier message may be waiting then
   * @param blocking whether the sends block, for which they must all fit a window
   */
  record Exchange(
      int number, List<Message> messages, List<Step> between, boolean anyTag, boolean blocking)
      implements MessageSteps {
    @Override
    public void run(Member member) {
      Team team = member.team();
      if (blocking) {
        member.finishOutstanding();
        team.barrier(); // No earlier message takes up the window now.
      }
      List<Runnable> deferred = new ArrayList<>();
      for (Message message : messages) {
        if (message.from() == member.rank() && blocking) {
          message.send(member);
        } else if (message.from() == member.rank()) {
          Memory memory = new Memory(member.random(), false);
          Request request = message.post(team, memory);
          deferred.add(() -> member.later(request, memory::close));
        }
      }
      member.run(between);
      Request unmatched =
          team.postReceive(Buffer.of(new int[1]), Team.ANY_SOURCE, (number + 1) * TAGS - 1);
      new Inbox(member, messages).receiveAll(anyTag);
      assertTrue(unmatched.cancel(), "a receive that nothing matches was not cancelled");
      assertThrows(CancellationException.class, unmatched::await);
      deferred.forEach(Runnable::run); // Waiting for a send any sooner could block its receiver.
      if (anyTag) {
        team.barrier(); // Keeps the messages of later steps from the wildcards.
      }
    }

    @Override
    public String toString() {
      return "Exchange[%d messages, %d steps between, anyTag=%b, blocking=%b]"
          .formatted(messages.size(), between.size(), anyTag, blocking);
    }
  }

  /** Blocking sends, which all ranks take in one order. */
  record Sequence(int number, List<Message> messages) implements MessageSteps {
    @Override
    public void run(Member member) {
      Inbox inbox = new Inbox(member, messages);
      for (Message message : messages) {
        Pattern pattern = new Pattern(message.from(), message.tag());
        boolean sends = message.from() == member.rank();
        boolean receives = message.to() == member.rank();
        if (sends && receives && message.synchronous()) {
          Runnable finish = inbox.post(pattern);
          message.send(member);
          finish.run();
          continue;
        }
        if (sends) {
          message.send(member);
        }
        if (receives) {
          inbox.receive(pattern);
        }
      }
    }

    @Override
    public String toString() {
      return "Sequence[" + messages.size() + " messages]";
    }
  }

  /**
   * Each rank calls {@code sendReceive} once.
   *
   * @param messages one from each rank, in rank order, and one to each
   */
  record Shift(int number, List<Message> messages) implements MessageSteps {
    @Override
    public void run(Member member) {
      Message sent = messages.get(member.rank());
      Message due =
          messages.stream().filter(each -> each.to() == member.rank()).findFirst().orElseThrow();
      int source = member.random().nextBoolean() ? due.from() : Team.ANY_SOURCE;
      Memory memory = new Memory(member.random(), true);
      Buffer src = memory.holding(sent.element(), sent.values());
      new Inbox(member, messages)
          .receive(
              new Pattern(source, due.tag()),
              dst -> member.team().sendReceive(src, sent.to(), sent.tag(), dst, source, due.tag()));
      memory.close();
    }
  }
}
