package dev.ucc.tests.random;

import dev.ucc.Buffer;
import dev.ucc.Request;
import dev.ucc.Team;

/** A user's message. Its index within its step makes its values differ from the others'. */
record Message(
    int step,
    int index,
    int from,
    int to,
    int tag,
    Element element,
    int count,
    boolean synchronous) {

  long[] values() {
    return element.values(step, index, count);
  }

  long bytes() {
    return (long) count * element.type.byteSize();
  }

  void send(Member member) {
    Memory memory = new Memory(member.random(), true);
    Buffer buffer = memory.holding(element, values());
    if (synchronous) {
      member.team().sendSynchronous(buffer, to, tag);
    } else {
      member.team().send(buffer, to, tag);
    }
    memory.close();
  }

  Request post(Team team, Memory memory) {
    Buffer buffer = memory.holding(element, values());
    return synchronous ? team.postSendSynchronous(buffer, to, tag) : team.postSend(buffer, to, tag);
  }
}
