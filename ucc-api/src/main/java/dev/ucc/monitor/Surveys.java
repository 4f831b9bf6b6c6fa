package dev.ucc.monitor;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/**
 * A server's open requests for its members' states. One thread at a time may call it.
 *
 * @param <M> what stands for a member
 */
public final class Surveys<M> {
  /** A survey ends once no member has answered for so long. */
  private static final long SILENCE_NANOS = 1_000_000_000;

  private final class Survey {
    final Set<M> unanswered;
    final Map<M, RankState> answers = new HashMap<>();
    final Consumer<Map<M, RankState>> receiver;
    long heardNanos;

    Survey(Collection<M> members, Consumer<Map<M, RankState>> receiver, long nowNanos) {
      unanswered = new HashSet<>(members);
      this.receiver = receiver;
      heardNanos = nowNanos;
    }
  }

  private final Map<Integer, Survey> open = new HashMap<>();
  private int serial;

  /**
   * Asks some members, and gives the receiver the answers of those that are not silent.
   *
   * @param ask sends a member the request with that serial number
   */
  public void start(
      Collection<M> members,
      ObjIntConsumer<M> ask,
      Consumer<Map<M, RankState>> receiver,
      long nowNanos) {
    open.put(++serial, new Survey(members, receiver, nowNanos));
    members.forEach(member -> ask.accept(member, serial));
  }

  /** Takes an answer, or throws an {@link IllegalArgumentException} if it is malformed. */
  public void answer(M member, int number, byte[] state, long nowNanos) {
    Survey survey = open.get(number);
    if (survey != null && survey.unanswered.remove(member)) {
      survey.answers.put(member, RankState.decode(state));
      survey.heardNanos = nowNanos;
    }
  }

  /** Stops waiting for a member that has gone. */
  public void forget(M member) {
    for (Survey survey : open.values()) {
      survey.unanswered.remove(member);
    }
  }

  /** Ends the surveys that are over, and returns whether any go on. */
  public boolean tick(long nowNanos) {
    for (var each = open.values().iterator(); each.hasNext(); ) {
      Survey survey = each.next();
      if (survey.unanswered.isEmpty() || nowNanos - survey.heardNanos >= SILENCE_NANOS) {
        each.remove();
        survey.receiver.accept(survey.answers);
      }
    }
    return !open.isEmpty();
  }
}
