package dev.ucc.managed.lighthouse;

import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.monitor.RankState;
import dev.ucc.monitor.Surveys;
import dev.ucc.monitor.Wait;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Asks a lighthouse's members what they are doing. Use on the lighthouse's thread. */
final class MemberSurveys {
  private final Surveys<MessageChannel> surveys = new Surveys<>();

  /** Takes the members' names by their channels, and the names in the quorum in its order. */
  void inspect(
      MessageChannel asker,
      boolean stacks,
      Map<MessageChannel, String> members,
      List<String> quorum,
      long nowNanos) {
    surveys.start(
        members.keySet(),
        (member, serial) -> member.send(new QuorumMessage.StateWanted(serial, stacks)),
        answers -> asker.send(new QuorumMessage.States(states(members, quorum, answers))),
        nowNanos);
  }

  /** A member numbers its peers by their place in the quorum, and people by their names. */
  private static List<byte[]> states(
      Map<MessageChannel, String> members,
      List<String> quorum,
      Map<MessageChannel, RankState> answers) {
    boolean launched =
        members.values().stream().allMatch(name -> name.matches("rank (0|[1-9][0-9]{0,7})"));
    Map<String, Integer> numbers = new HashMap<>();
    members.values().stream()
        .sorted()
        .forEach(
            name ->
                numbers.put(
                    name,
                    launched
                        ? Integer.parseInt(name.substring("rank ".length()))
                        : numbers.size()));
    List<RankState> states = new ArrayList<>();
    members.forEach(
        (channel, name) ->
            states.add(
                answers
                    .getOrDefault(channel, RankState.unknown(0, RankState.SILENT))
                    .renumbered(
                        numbers.getOrDefault(name, 0),
                        name,
                        peer ->
                            peer < quorum.size()
                                ? numbers.getOrDefault(quorum.get(peer), Wait.NOBODY)
                                : Wait.NOBODY)));
    return states.stream()
        .sorted(Comparator.comparingInt(RankState::rank))
        .map(RankState::encode)
        .toList();
  }

  void answer(MessageChannel member, QuorumMessage.State answer, long nowNanos) {
    surveys.answer(member, answer.serial(), answer.state(), nowNanos);
  }

  void forget(MessageChannel member) {
    surveys.forget(member);
  }

  void tick(long nowNanos) {
    surveys.tick(nowNanos);
  }
}
