package dev.ucc.core.message;

import dev.ucc.Buffer;
import dev.ucc.Pending;
import dev.ucc.Request;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.core.failure.FailureDetector;
import dev.ucc.core.job.Checks;
import dev.ucc.core.job.Devices;
import dev.ucc.core.job.Members;
import dev.ucc.core.progress.Engine;
import dev.ucc.core.progress.Operation;
import dev.ucc.core.progress.RequestHandle;
import dev.ucc.core.progress.Task;
import dev.ucc.jit.NotInlined;
import dev.ucc.jit.SegmentCopy;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.DeviceMemory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks and starts a team's sends, receives and probes. As a task, it hands sends to links that
 * have opened meanwhile, and advances the messages that are on a device.
 */
public final class TeamMessages extends Task {
  private static final int HEAP_SHARE = 16;

  /** A round reads one frame from each link. This bounds a probe while a peer keeps sending. */
  private static final int MAX_PROBE_ROUNDS = 4096;

  private final Members members;
  private final Engine engine;
  private final LinkTable network;
  private final Mailbox mailbox;
  private final PendingMessages pending;
  private final FailureDetector detector;
  private final Devices devices;
  private final @Nullable Channel[] channels;

  /** The sends that wait for their link to open, by rank. */
  private final Map<Integer, List<SendOperation>> unconnected = new HashMap<>();

  private final List<MessageOperation> onDevices = new ArrayList<>();

  /** Takes how many bytes all members together may have waiting at one of them. */
  public TeamMessages(
      Members members,
      Engine engine,
      LinkTable network,
      Mailbox mailbox,
      PendingMessages pending,
      FailureDetector detector,
      Devices devices,
      long waitingBytes) {
    this.members = members;
    this.engine = engine;
    this.network = network;
    this.mailbox = mailbox;
    this.pending = pending;
    this.detector = detector;
    this.devices = devices;
    @Nullable Channel[] byRank = new Channel[members.size()];
    channels = byRank;
    // Waiting messages lie in the receiver's heap, for which this rank's own is the best guess.
    long room = Math.min(waitingBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    long extraCredit = Math.max(0, room / members.size() - mailbox.window);
    mailbox.listen(
        channel -> {
          channel.addCredit(extraCredit);
          byRank[members.teamRank(channel.peer())] = channel;
        });
  }

  /** Sends a message. A synchronous send ends only after a receive has matched it. */
  @NotInlined
  public void send(Buffer buffer, int destination, int tag, boolean synchronous) {
    boolean confined = checkSend("send", buffer, destination, tag, false);
    admit("send");
    finish(startSend(buffer, destination, tag, confined, synchronous));
  }

  private static void finish(@Nullable SendOperation send) {
    if (send != null) {
      send.join();
      send.recycle();
    }
  }

  @NotInlined
  public Request postSend(Buffer buffer, int destination, int tag, boolean synchronous) {
    checkSend("send", buffer, destination, tag, true);
    admit("send");
    // Nothing may fail for want of memory once the message has gone.
    RequestHandle request = new RequestHandle(engine);
    return request.hold(startSend(buffer, destination, tag, false, synchronous));
  }

  @NotInlined
  public Status receive(Buffer buffer, int source, int tag) {
    boolean confined = checkReceive("receive", buffer, source, tag, false);
    admit("receive");
    return startReceive(buffer, source, tag, confined, holdDevice(buffer, source, false)).get();
  }

  @NotInlined
  public Pending<Status> postReceive(Buffer buffer, int source, int tag) {
    checkReceive("receive", buffer, source, tag, true);
    admit("receive");
    RequestHandle request = new RequestHandle(engine);
    return request.hold(
        startReceive(buffer, source, tag, false, holdDevice(buffer, source, false)));
  }

  @NotInlined
  public Status sendReceive(
      Buffer src, int destination, int sendTag, Buffer dst, int source, int tag) {
    boolean sendConfined = checkSend("sendReceive", src, destination, sendTag, false);
    boolean confined = checkReceive("sendReceive", dst, source, tag, false);
    if (destination != Team.NO_RANK && source != Team.NO_RANK && Checks.overlap(src, dst)) {
      throw Checks.bad(
          "sendReceive", "the source and the destination overlap; they must be separate");
    }
    admit("sendReceive");
    if (source == Team.NO_RANK) {
      finish(startSend(src, destination, sendTag, sendConfined, false));
      return MessageStatus.NOBODY;
    }
    DeviceChunks chunks = holdDevice(dst, source, false);
    SendOperation send;
    try {
      send = startSend(src, destination, sendTag, sendConfined || confined, false);
      detector.checkMessage("sendReceive");
    } catch (RuntimeException e) {
      if (chunks != null) {
        chunks.close();
      }
      throw e;
    }
    ReceiveOperation receive = startReceive(dst, source, tag, confined, chunks);
    if (send != null) {
      send.companion = receive;
      finish(send);
    }
    return receive.get();
  }

  public Status probe(int source, int tag) {
    checkWanted("probe", source, tag);
    admit("probe");
    return startReceive(null, source, tag, false, null).get();
  }

  public Optional<Status> tryProbe(int source, int tag) {
    checkWanted("probe", source, tag);
    admit("probe");
    if (source == Team.NO_RANK) {
      return Optional.of(MessageStatus.NOBODY);
    }
    int sender = source < 0 ? source : members.worldRank(source);
    Envelope found = mailbox.matcher.peek(sender, tag);
    for (int rounds = 0; found == null && rounds < MAX_PROBE_ROUNDS; rounds++) {
      boolean worked = engine.round() > 0;
      detector.checkMessage("probe");
      found = mailbox.matcher.peek(sender, tag);
      if (!worked) {
        break;
      }
    }
    return found == null
        ? Optional.empty()
        : Optional.of(
            new MessageStatus(
                members.teamRank(found.source), found.tag(), found.label1, found.length));
  }

  /** Returns how many messages were sent to each member that got any. */
  public Map<Integer, Long> sentCounts() {
    Map<Integer, Long> counts = new HashMap<>();
    for (int rank = 0; rank < channels.length; rank++) {
      Channel channel = channels[rank];
      if (channel != null) {
        counts.put(rank, channel.sent);
      }
    }
    for (Operation each : pending.sends()) {
      if (each instanceof SendOperation waitingForLink && waitingForLink.send.channel == null) {
        counts.merge(waitingForLink.peer, 1L, Long::sum);
      }
    }
    return counts;
  }

  private void admit(String operation) {
    engine.catchUp();
    detector.checkMessage(operation);
  }

  /** Starts a send, and returns null if it is complete already. */
  @NotInlined
  private @Nullable SendOperation startSend(
      Buffer buffer, int destination, int tag, boolean confined, boolean synchronous) {
    if (destination == Team.NO_RANK) {
      return null;
    }
    Channel channel = unconnected.isEmpty() ? channels[destination] : channelOrNull(destination);
    long bytes = buffer.byteSize();
    Object started = pending.trace.start();
    if (channel != null
        && !synchronous
        && Checks.isOnHost(buffer)
        && channel.trySend(
            buffer.segment(), 0, bytes, tag, MessageStatus.code(buffer.type()), 0, bytes)) {
      if (started != null) {
        pending.trace.finish(started, true, destination, tag, bytes);
      }
      return null;
    }
    return startWaitingSend(channel, buffer, destination, tag, confined, synchronous);
  }

  /** Returns a member's channel, unless earlier sends have yet to be handed to it. */
  private @Nullable Channel channelOrNull(int rank) {
    return unconnected.containsKey(rank) ? null : channels[rank];
  }

  @NotInlined
  private SendOperation startWaitingSend(
      @Nullable Channel channel,
      Buffer buffer,
      int destination,
      int tag,
      boolean confined,
      boolean synchronous) {
    Packet copy = destination == members.rank() ? mailbox.packets.take(buffer.byteSize()) : null;
    SendOperation spare = pending.spareSends.take();
    SendOperation send =
        spare != null ? spare : new SendOperation(engine, pending, detector, members);
    send.start(
        buffer, destination, tag, confined, synchronous, holdDevice(buffer, destination, true));
    try {
      if (send.chunks != null) {
        stage(send);
      }
      if (channel != null) {
        channel.send(send.send);
      } else if (copy == null) {
        unconnected.computeIfAbsent(destination, _ -> new ArrayList<>()).add(send);
        engine.schedule(this);
        connect();
      }
    } catch (Throwable e) {
      send.broke(e);
    }
    return copy == null ? send : sendToSelf(send, copy, buffer, synchronous);
  }

  private SendOperation sendToSelf(
      SendOperation send, Packet copy, Buffer buffer, boolean synchronous) {
    if (send.chunks != null) {
      // Later messages must not overtake this one, so even a posted send waits for its copy.
      send.copy = copy;
      send.join();
      onDevices.remove(send);
      send.copy = null;
      send.start(
          Buffer.of(copy.memory.asSlice(0, copy.bodyBytes), buffer.type()),
          send.peer,
          send.tag,
          false,
          synchronous,
          null);
    }
    try {
      SegmentCopy.copy(send.memory(), 0, copy.memory, 0, copy.bodyBytes);
      copy.source = members.worldRank(members.rank());
      copy.offer = Envelope.EAGER;
      copy.label0 = send.send.label0;
      copy.label1 = send.send.label1;
      copy.length = copy.bodyBytes;
      copy.complete = true;
      if (synchronous) {
        copy.ownSend = send.send;
      } else {
        send.complete();
      }
      mailbox.matcher.arrive(copy);
    } catch (Throwable e) {
      send.broke(e);
    }
    return send;
  }

  @NotInlined
  private ReceiveOperation startReceive(
      @Nullable Buffer buffer,
      int source,
      int tag,
      boolean confined,
      @Nullable DeviceChunks chunks) {
    ReceiveOperation spare = pending.spareReceives.take();
    ReceiveOperation receive =
        spare != null
            ? spare
            : new ReceiveOperation(engine, pending, detector, members, mailbox, channels);
    receive.begin(buffer, source, tag, confined, chunks);
    try {
      if (chunks != null) {
        stage(receive);
      }
      receive.post();
    } catch (Throwable e) {
      receive.broke(e);
    }
    return receive;
  }

  /** Takes hold of the device that a buffer is on, if it is on one and is used. */
  private @Nullable DeviceChunks holdDevice(Buffer buffer, int peer, boolean outward) {
    if (Checks.isOnHost(buffer) || peer == Team.NO_RANK) {
      return null;
    }
    DeviceMemory.Range used = new DeviceMemory.Range(buffer.address(), buffer.byteSize());
    DeviceMemory.Range unused = new DeviceMemory.Range(0, 0);
    DeviceCall device =
        devices.begin(
            outward ? "send" : "receive",
            buffer.memoryType(),
            outward ? used : unused,
            outward ? unused : used,
            null);
    return new DeviceChunks(device, buffer.memoryType(), buffer.address(), outward);
  }

  private void stage(MessageOperation operation) {
    onDevices.add(operation);
    engine.schedule(this);
  }

  @Override
  protected int step() {
    int work = unconnected.isEmpty() ? 0 : connect();
    for (int i = onDevices.size() - 1; i >= 0; i--) {
      MessageOperation operation = onDevices.get(i);
      work += operation.stepDevice();
      if (operation.chunks == null) {
        onDevices.remove(i);
      }
    }
    return work;
  }

  private int connect() {
    int work = 0;
    for (var each = unconnected.entrySet().iterator(); each.hasNext(); ) {
      var waiting = each.next();
      FramedLink connection =
          detector.hasFailed() ? null : network.route(members.worldRank(waiting.getKey()), null);
      if (connection != null) {
        Channel channel = mailbox.channel(connection, 0);
        for (SendOperation send : waiting.getValue()) {
          channel.send(send.send);
        }
        work++;
      }
      if (connection != null || detector.hasFailed()) {
        each.remove();
      }
    }
    return work;
  }

  @Override
  protected boolean isBusy() {
    return !unconnected.isEmpty() || !onDevices.isEmpty();
  }

  /** Returns whether only this thread may touch the buffer. */
  private boolean checkSend(
      String operation, Buffer buffer, int destination, int tag, boolean posted) {
    if (destination != Team.NO_RANK) {
      Checks.rank(operation, "destination", destination, channels.length);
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
      Checks.rank(operation, "source", source, channels.length);
    }
    if (tag < Team.ANY_TAG) {
      throw Checks.bad(operation, "the tag is " + tag + "; it must be 0 or more, or ANY_TAG");
    }
  }
}
