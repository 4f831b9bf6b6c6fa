package dev.ucc.core.message;

import dev.ucc.Team;
import dev.ucc.jit.NotInlined;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The messages between two members of one team over one link: either their users' or their
 * collectives'. The two kinds have a channel each, so that neither can use up the other's credit.
 *
 * <p>A short message goes whole in an EAGER frame while the sender has credit. Any other starts
 * with an OFFER, which carries as much of it as one frame and the credit allow. Its receive answers
 * with a GRANT, and the rest follows in DATA frames. So a receive can always pass over earlier
 * messages, and what waits for one stays bounded.
 *
 * <p>Where the peer can read this process, a long message starts with an ADDRESS frame. The
 * receiver copies it and sends an ACK. The sender answers with an ACK if the memory has been alive
 * and its call pending all along, and only that ends the receive. A receiver that cannot copy it
 * answers with a GRANT.
 *
 * <p>Where the transport moves messages itself, an ADDRESS frame only says that it can reach the
 * sender's memory. If it can reach the receiver's too, {@link DirectMessages} takes over.
 *
 * <p>A receiver returns credit when it matches a message: on its next frame, or in a CREDIT frame
 * once it owes a quarter of the window.
 */
public final class Channel {
  /** What a waiting message costs beyond its data. */
  static final int OVERHEAD_BYTES = 128;

  /** How far a grant runs ahead of a receive whose data may have to wait in packets. */
  private static final long GRANT_BYTES = 4 << 20;

  /** The most that a collective sends before its receive has asked for it, in one frame. */
  private static final int MAX_EAGER_BYTES = 256 << 10;

  /** A message is read from its sender in one go, under the progress lock. */
  private static final long MAX_DIRECT_BYTES = 64 << 20;

  /** Up to here a copy costs less than the round trip that {@link DirectMessages} adds. */
  private static final long MAX_COPIED_BYTES = 128 << 10;

  /** Stands for the address of memory that only the sender's transport may use. */
  private static final long ANY_ADDRESS = -1;

  /** Bounds the search for returned credit while the peer sends other things. */
  private static final int MAX_READS_FOR_CREDIT = 64;

  final FramedLink connection;
  final MessageMatcher matcher;
  final long team;

  /** 0, or {@link FrameHeader#COLLECTIVE}. */
  final int use;

  /** Whether its team has failed or closed here. It then drops all that arrives. */
  boolean closed;

  /** Whether the connection's writer has this channel in its queue. */
  boolean enlisted;

  /** How many messages have been started, and how many have come. */
  long sent;

  long arrived;

  private final FrameWriter writer;
  private final long window;
  private final int eagerBytes;
  private final SlotTable<Transfer> slots = new SlotTable<>();
  private final SendQueue unstarted = new SendQueue();
  private final SendQueue granted = new SendQueue();
  private final long[] addressWord = new long[1];
  private final MemorySegment addressBody = MemorySegment.ofArray(addressWord);
  private long credit;
  private long owed;

  /** Takes the credit that every sender has at least. */
  Channel(FramedLink connection, MessageMatcher matcher, long team, int use, long window) {
    this.connection = connection;
    this.matcher = matcher;
    this.team = team;
    this.use = use;
    this.window = window;
    writer = connection.writer;
    eagerBytes =
        use == 0 ? FrameHeader.MIN_BODY_LIMIT : Math.min(writer.bodyLimit(), MAX_EAGER_BYTES);
    credit = window;
  }

  /** Lets this end send further ahead than the window. */
  void addCredit(long bytes) {
    credit += bytes;
  }

  /** Sends a whole message if that takes no waiting, and returns whether it did. */
  public boolean trySend(
      MemorySegment memory,
      long offset,
      long bytes,
      long label0,
      long label1,
      long label2,
      long length) {
    if (bytes > eagerBytes
        || bytes + OVERHEAD_BYTES > credit
        || !connection.isClear()
        || unstarted.first != null
        || closed) {
      return false;
    }
    writer.label(team, label0, label1, label2, length);
    if (connection.write(lead(FrameHeader.EAGER, (int) bytes), memory, offset, (int) bytes) <= 0) {
      return false;
    }
    credit -= bytes + OVERHEAD_BYTES;
    owed = 0;
    sent++;
    return true;
  }

  void requireDelivery() {
    connection.deliveryRequired |= sent > 0;
  }

  /** Starts a send, and writes what it can. */
  @NotInlined
  public void send(Send send) {
    send.channel = this;
    // A rank that only sends reads no link, so credit may have come back unseen.
    long wanted =
        Math.min(send.bytes, eagerBytes) + (send.bytes > eagerBytes ? window / 2 : OVERHEAD_BYTES);
    for (int i = 0; i < MAX_READS_FOR_CREDIT && wanted > credit && connection.read(true) > 0; ) {
      i++;
    }
    if (!closed) {
      sent++;
      unstarted.add(send);
      writer.enlist(this);
      connection.flush();
    }
  }

  /** Starts a collective's receive, which takes the channel's next message. */
  public void receive(Receive receive) {
    matcher.post(receive, Team.ANY_SOURCE, Team.ANY_TAG);
    connection.flush(); // A grant or credit may be due.
  }

  /** Returns the oldest of a collective's messages that no receive has started for. */
  public @Nullable Envelope unclaimed() {
    return matcher.peek(Team.ANY_SOURCE, Team.ANY_TAG);
  }

  /** Returns the peer's rank in the world. */
  public int peer() {
    return connection.peer;
  }

  /**
   * Works on this channel's link, and returns how many things it did.
   *
   * @param insist whether to read even if the link was last seen quiet
   */
  public int poll(boolean insist) {
    return connection.poll(insist);
  }

  private long lead(int kind, int bodyBytes) {
    return FrameHeader.lead(kind | use, bodyBytes, (int) owed);
  }

  // Sending.

  /** Queues a send again that had to wait for its own thread, or for a chunk from its device. */
  void resume(Send send) {
    if (!send.queued && send.moved < send.granted && send.room > 0) {
      granted.add(send);
    }
    if (send.queued && !closed) {
      writer.enlist(this);
    }
  }

  /** Returns whether the current thread may have a frame to write. */
  boolean hasOutput() {
    Send first = unstarted.first;
    return !closed && (granted.first != null || (first != null && first.owner.mayTouch()));
  }

  /** Writes a frame, if {@link #hasOutput}, and returns false if the link had no room. */
  @NotInlined
  boolean writeNext() {
    Send first = unstarted.first;
    return (first != null && first.owner.mayTouch())
        ? writeStart(first)
        : writeData(Objects.requireNonNull(granted.first));
  }

  private boolean writeStart(Send send) {
    if (connection.direct != null && isWorthMovingDirectly(send, connection.direct)) {
      return writeAddress(send, ANY_ADDRESS);
    } else if (send.bytes > eagerBytes && canSendAddress(send)) {
      return writeAddress(send, send.memory.address() + send.offset);
    }
    boolean eager =
        !send.synchronous
            && send.room == send.bytes
            && send.bytes <= eagerBytes
            && send.bytes + OVERHEAD_BYTES <= credit;
    // An offer leaves half of the window to messages that need not wait.
    int bytes =
        (int)
            (eager
                ? send.bytes
                : Math.clamp(credit - window / 2, 0, Math.min(send.room, eagerBytes)));
    if (!eager && send.slot == Transfer.NO_SLOT) {
      send.slot = slots.add(send);
    }
    writer.label(team, send.label0, send.label1, send.label2, send.length);
    long lead =
        eager
            ? lead(FrameHeader.EAGER, bytes)
            : FrameHeader.lead(FrameHeader.OFFER | use, bytes, send.slot);
    if (!write(lead, send, bytes)) {
      return false;
    }
    unstarted.removeFirst();
    send.granted = 0;
    credit -= bytes + (eager ? OVERHEAD_BYTES : 0);
    if (eager) {
      owed = 0;
      send.finish();
    }
    return true;
  }

  private static boolean isWorthMovingDirectly(Send send, DirectMessages direct) {
    return (send.bytes > MAX_COPIED_BYTES || send.device != null) && direct.moves(send);
  }

  private boolean canSendAddress(Send send) {
    return send.bytes <= MAX_DIRECT_BYTES
        && send.room == send.bytes
        && send.memory.isNative()
        && connection.isReadByPeer();
  }

  private boolean writeAddress(Send send, long address) {
    if (send.slot == Transfer.NO_SLOT) {
      send.slot = slots.add(send);
    }
    addressWord[0] = address;
    writer.label(team, send.label0, send.label1, send.label2, send.length);
    long lead = FrameHeader.lead(FrameHeader.ADDRESS | use, 0, send.slot);
    if (connection.write(lead, addressBody, 0, Long.BYTES) <= 0) {
      return false;
    }
    unstarted.removeFirst();
    send.granted = 0;
    return true;
  }

  private boolean writeData(Send send) {
    int bytes = (int) Math.min(Math.min(send.room, send.granted - send.moved), writer.pieceBytes());
    if (bytes == 0 || !send.owner.mayTouch()) {
      granted.removeFirst();
      return true;
    }
    writer.label(team, send.peerSlot, 0, 0, 0);
    if (!write(lead(FrameHeader.DATA, bytes), send, bytes)) {
      return false;
    }
    owed = 0;
    if (send.moved == send.bytes) {
      granted.removeFirst();
      send.finish();
    } else {
      send.owner.moved();
    }
    return true;
  }

  private boolean write(long lead, Send send, int bytes) {
    int outcome = connection.write(lead, send.memory, send.offset, bytes);
    if (outcome > 0) {
      send.advance(bytes);
    } else if (outcome < 0) {
      send.owner.broke(connection.refusal());
    }
    return outcome > 0;
  }

  /** Takes credit that has come back. */
  void onCredit(int bytes) {
    credit += bytes;
  }

  void onGrant(long slot, int receiverSlot, long upTo, long wanted) throws IOException {
    if (!(slots.get(slot) instanceof Send send) || upTo > wanted || wanted > send.bytes) {
      throw new IOException("the link delivered a grant for no message");
    }
    send.peerSlot = receiverSlot;
    send.granted = Math.max(0, upTo);
    send.bytes = wanted;
    if (send.moved >= wanted) {
      send.finish();
    } else if (upTo < 0 && connection.direct != null) {
      send.owner.moved();
      connection.direct.send(send, this, -upTo);
    } else {
      send.owner.moved();
      resume(send);
    }
  }

  /**
   * Takes the receiver's word that it has read from an address, or the sender's that this was
   * sound.
   */
  void onAck(long slot, int peerSlot, long bytes) throws IOException {
    Transfer transfer = slots.get(slot);
    if (transfer == null || bytes > transfer.bytes) {
      throw new IOException("the link delivered an acknowledgement of no message");
    } else if (transfer.direct) {
      Objects.requireNonNull(connection.direct).confirm(transfer);
    } else if (transfer instanceof Receive receive) {
      receive.stored(bytes);
    } else if (transfer.memory.scope().isAlive()) {
      connection.bytesReadByPeer += bytes;
      addAck(transfer, peerSlot, bytes);
      transfer.finish();
    } else {
      transfer.owner.broke(
          new IllegalStateException("the buffer's arena was closed while another rank read it"));
    }
  }

  /** Counts a piece that the transport has sent, and confirms it to the receiver. */
  void sentDirectly(Transfer send, long bytes) {
    addAck(send, send.peerSlot, bytes);
    send.advance(bytes);
    if (send.moved == send.bytes) {
      send.finish();
    } else {
      send.owner.moved();
    }
  }

  private void addAck(Transfer transfer, int peerSlot, long bytes) {
    writer.addControl(lead(FrameHeader.ACK, 0), team, peerSlot, transfer.slot, 0, bytes);
    owed = 0;
  }

  // Receiving.

  /** Returns the credit of a message that a receive has matched, and asks for its rest. */
  void matched(Receive receive, Envelope message) {
    if (message.offer != Envelope.EAGER) {
      owed += message.bodyBytes;
      receive.peerSlot = message.offer;
      if (receive.bytes > message.bodyBytes) {
        receive.slot = slots.add(receive);
      }
      DirectMessages direct = connection.direct;
      if (message.address != 0 && direct != null && direct.moves(receive)) {
        direct.receive(receive, this);
      } else if (message.address != 0 && readDirectly(receive, message.address)) {
        addAck(receive, message.offer, receive.bytes);
      } else {
        grant(receive, message.bodyBytes);
      }
    } else if ((owed += message.bodyBytes + OVERHEAD_BYTES) >= window / 4) {
      writer.addControl(lead(FrameHeader.CREDIT, 0), team, 0, 0, 0, 0);
      owed = 0;
    }
  }

  private boolean readDirectly(Receive receive, long address) {
    return receive.bytes > 0
        && receive.takes(receive.bytes)
        && receive.memory.isNative()
        && connection.readPeer(address, receive.memory, receive.offset, receive.bytes);
  }

  /** Asks for more of a long message, once half of the last grant is stored. */
  void grantMore(Receive receive) {
    if (receive.granted - receive.moved <= GRANT_BYTES / 2) {
      grant(receive, receive.moved);
    }
  }

  private void grant(Receive receive, long from) {
    receive.granted = receive.paced ? Math.min(receive.bytes, from + GRANT_BYTES) : receive.bytes;
    addGrant(receive, receive.granted);
  }

  /** Asks for the piece that the transport waits for under a tag. */
  void grantDirectly(Receive receive, long tag) {
    addGrant(receive, -tag);
  }

  private void addGrant(Receive receive, long upTo) {
    writer.addControl(
        lead(FrameHeader.GRANT, 0), team, receive.peerSlot, receive.slot, upTo, receive.bytes);
    owed = 0;
  }

  /** Returns the receive that a DATA frame is for. */
  Receive receiver(long slot) throws IOException {
    if (slots.get(slot) instanceof Receive receive) {
      return receive;
    }
    throw new IOException("the link delivered data for no receive");
  }

  /** Frees the slot of a transfer that is done. */
  void release(Transfer transfer) {
    slots.remove(transfer.slot);
    transfer.slot = Transfer.NO_SLOT;
  }

  /** Drops all transfers, and from now on all that arrives. This allocates nothing. */
  void close() {
    closed = true;
    unstarted.clear();
    granted.clear();
    matcher.clear();
    slots.clear();
    connection.cancelDirectMessages(this);
  }

  /** Sends in the order of adding. */
  private static final class SendQueue {
    @Nullable Send first;
    private @Nullable Send last;

    void add(Send send) {
      if (last == null) {
        first = send;
      } else {
        last.next = send;
      }
      last = send;
      send.queued = true;
    }

    void removeFirst() {
      Send send = Objects.requireNonNull(first);
      first = send.next;
      last = first == null ? null : last;
      send.next = null;
      send.queued = false;
    }

    void clear() {
      first = null;
      last = null;
    }
  }
}
