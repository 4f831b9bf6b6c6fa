package dev.ucc.core.collective;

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

/** The flight recorder's event for a collective. The class is loaded only once there is one. */
@Name("dev.ucc.Collective")
@Label("Collective")
@Description("One rank's part in a collective, from its turn to its end")
@Category("UCC")
@StackTrace(false)
final class CallEvent extends Event {
  private static final EventType TYPE = EventType.getEventType(CallEvent.class);

  @Label("Collective")
  String collective = "";

  @Label("Team")
  String team = "";

  @Label("Rank")
  int rank;

  @Label("Call Number")
  long number;

  @Label("Size")
  @DataAmount
  long bytes;

  @Label("Transport")
  String transport = "";

  @Label("Algorithm")
  String algorithm = "";

  /** Returns a started event, or null if no recording wants one. */
  static @Nullable Object start() {
    if (!TYPE.isEnabled()) {
      return null;
    }
    CallEvent event = new CallEvent();
    event.begin();
    return event;
  }

  static void finish(Object started, Members members, Call call, Runner runner) {
    CallEvent event = (CallEvent) started;
    event.collective = call.arguments.kind().name();
    event.team = members.name();
    event.rank = members.rank();
    event.number = call.number;
    event.bytes = call.arguments.bytes();
    event.transport = runner.transport();
    event.algorithm = runner.algorithm();
    event.commit();
  }
}
