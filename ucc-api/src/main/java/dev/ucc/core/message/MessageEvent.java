package dev.ucc.core.message;

import dev.ucc.core.job.Members;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.EventType;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

/** The flight recorder's event for a message. The class is loaded only once there is one. */
@Name("dev.ucc.Message")
@Label("Message")
@Description("A send or a receive, from its start to its end")
@Category("UCC")
@StackTrace(false)
final class MessageEvent extends Event {
  private static final EventType TYPE = EventType.getEventType(MessageEvent.class);

  @Label("Operation")
  String operation = "";

  @Label("Team")
  String team = "";

  @Label("Rank")
  int rank;

  @Label("Peer")
  int peer;

  @Label("Tag")
  int tag;

  @Label("Size")
  @DataAmount
  long bytes;

  /** Returns a started event, or null if no recording wants one. */
  static @Nullable Object start() {
    if (!TYPE.isEnabled()) {
      return null;
    }
    MessageEvent event = new MessageEvent();
    event.begin();
    return event;
  }

  static void finish(
      Object started, Members members, String operation, int peer, int tag, long bytes) {
    MessageEvent event = (MessageEvent) started;
    event.operation = operation;
    event.team = members.name();
    event.rank = members.rank();
    event.peer = peer;
    event.tag = tag;
    event.bytes = bytes;
    event.commit();
  }
}
