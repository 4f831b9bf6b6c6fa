package dev.ucc.core;

import dev.ucc.Buffer;
import dev.ucc.Pending;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.core.call.Checks;
import dev.ucc.core.message.Home;
import dev.ucc.core.message.MessageOperation;
import dev.ucc.core.message.Receive;
import dev.ucc.core.progress.Handle;
import dev.ucc.core.progress.Operation;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory.Range;
import java.util.Optional;

/** Checks a team's sends, receives and probes, and starts them. */
record TeamMessages(CoreTeam team) implements Home {

  void send(Buffer buffer, int destination, int tag, boolean synchronous) {
    boolean confined = checkSend("send", buffer, destination, tag, false);
    beginSend(buffer, destination);
    team.post.send(buffer, destination, tag, confined, synchronous).join();
  }

  Request postSend(Buffer buffer, int destination, int tag, boolean synchronous) {
    checkSend("send", buffer, destination, tag, true);
    beginSend(buffer, destination);
    MessageOperation send = team.post.send(buffer, destination, tag, false, synchronous);
    return new Handle<>(team.context.engine, send, () -> true);
  }

  Status receive(Buffer buffer, int source, int tag) {
    boolean confined = checkReceive("receive", buffer, source, tag, false);
    begin("receive");
    return statusOf(team.post.receive(buffer, source, tag, confined));
  }

  Pending<Status> postReceive(Buffer buffer, int source, int tag) {
    checkReceive("receive", buffer, source, tag, true);
    begin("receive");
    Receive receive = team.post.receive(buffer, source, tag, false);
    return new Handle<>(team.context.engine, receive, receive::status);
  }

  Status sendReceive(Buffer src, int destination, int sendTag, Buffer dst, int source, int tag) {
    boolean sendConfined = checkSend("sendReceive", src, destination, sendTag, false);
    boolean confined = checkReceive("sendReceive", dst, source, tag, false);
    if (destination != Team.NO_RANK && source != Team.NO_RANK && Checks.overlap(src, dst)) {
      throw Checks.bad(
          "sendReceive", "the source and the destination overlap; they must be separate");
    }
    begin("sendReceive");
    MessageOperation send =
        team.post.send(src, destination, sendTag, sendConfined || confined, false);
    if (send.failure() != null) {
      send.join();
    }
    Receive receive;
    try {
      receive = team.post.receive(dst, source, tag, confined);
    } catch (RuntimeException e) {
      broke(send, e); // A device has refused the buffer, but the send cannot be taken back.
      throw e;
    }
    send.accompany(receive);
    send.join();
    return statusOf(receive);
  }

  Status probe(int source, int tag) {
    checkWanted("probe", source, tag);
    begin("probe");
    return statusOf(team.post.receive(null, source, tag, false));
  }

  Optional<Status> tryProbe(int source, int tag) {
    checkWanted("probe", source, tag);
    team.context.engine.round(true);
    if (team.health.isDoomed() && !team.closing.hasBegun()) {
      team.watch.look(System.nanoTime()); // The rounds watch only a team that has work.
    }
    begin("probe");
    return team.post.peek(source, tag);
  }

  private static Status statusOf(Receive receive) {
    receive.join();
    return receive.status();
  }

  /** A rank that only sends reads no link, so credit may have come back unseen. */
  private void beginSend(Buffer buffer, int destination) {
    if (team.post.lacksCredit(buffer, destination)) {
      team.context.engine.round(true);
    }
    begin("send");
  }

  private void begin(String operation) {
    team.checkOpen(operation);
    team.context.engine.catchUp();
    team.health.checkMessage(operation);
    team.context.rounds.enlist(team);
  }

  private boolean checkSend(
      String operation, Buffer buffer, int destination, int tag, boolean posted) {
    if (destination != Team.NO_RANK) {
      Checks.rank(operation, "destination", destination, team.size());
    }
    if (tag < 0) {
      throw Checks.bad(operation, "the tag is " + tag + "; it must be 0 or more");
    }
    return Checks.message(operation, buffer, false, posted);
  }

  private boolean checkReceive(
      String operation, Buffer buffer, int source, int tag, boolean posted) {
    checkWanted(operation, source, tag);
    return Checks.message(operation, buffer, true, posted);
  }

  private void checkWanted(String operation, int source, int tag) {
    if (source != Team.NO_RANK && source != Team.ANY_SOURCE) {
      Checks.rank(operation, "source", source, team.size());
    }
    if (tag < Team.ANY_TAG) {
      throw Checks.bad(operation, "the tag is " + tag + "; it must be 0 or more, or ANY_TAG");
    }
  }

  @Override
  public String name() {
    return team.members.name();
  }

  @Override
  public int rank() {
    return team.members.rank();
  }

  @Override
  public int worldRank(int rank) {
    return team.members.worldRank(rank);
  }

  @Override
  public int teamRank(int worldRank) {
    return team.members.teamRank(worldRank);
  }

  @Override
  public DeviceCall holdDevice(Buffer buffer, boolean outward) {
    Range used = new Range(buffer.address(), buffer.byteSize());
    Range unused = new Range(0, 0);
    return team.context.devices.begin(
        outward ? "send" : "receive",
        buffer.memoryType(),
        outward ? used : unused,
        outward ? unused : used,
        null);
  }

  @Override
  public void broke(Operation operation, Throwable cause) {
    team.health.broke(operation, cause);
  }

  @Override
  public void interrupted(Operation operation) {
    team.health.interrupted(operation);
  }
}
