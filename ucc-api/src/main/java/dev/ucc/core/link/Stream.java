package dev.ucc.core.link;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.spi.Link;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Messages between two members of one team over one link, whose sends and receives match in order.
 *
 * <p>A message costs its bytes plus a header. The receiver lets the sender go one window beyond the
 * cost of the receives that it has started, so a started receive is a grant, and what arrives early
 * is bounded. That limit rides on every frame, and gets its own once it is half a window stale.
 */
public final class Stream {
  /** The stream of a team's collectives. */
  public static final int COLLECTIVES = 0;

  /** The stream of its users' large messages. */
  public static final int MESSAGES = 1;

  /**
   * How far a grant runs ahead, which bounds the backlog of a receive that must wait its thread.
   */
  private static final long GRANT_BYTES = 4 << 20;

  final long team;
  final int kind;
  private final Connection connection;
  private final long window;
  private boolean closed;

  /** Whether the connection's writer has this stream in its queue. */
  boolean enlisted;

  private @Nullable Transfer firstSend;
  private @Nullable Transfer lastSend;
  private long sentCost;
  private long limit;

  private final Backlog backlog = new Backlog();
  private @Nullable Transfer firstReceive;
  private @Nullable Transfer lastReceive;
  private long startedCost;
  private long consumedCost;
  private long advertised;
  private int frameLeft;

  Stream(Connection connection, long team, int kind, long window) {
    this.connection = connection;
    this.team = team;
    this.kind = kind;
    this.window = window;
    limit = window;
    advertised = window;
  }

  /** Starts a send, and writes what it can. */
  public void send(Transfer send) {
    send.join(this);
    if (closed) {
      return;
    }
    if (lastSend == null) {
      firstSend = send;
    } else {
      lastSend.next = send;
    }
    lastSend = send;
    connection.enlist(this);
    connection.flush();
  }

  /** Starts a receive. Its grant goes out with the next frame or poll. */
  public void receive(Transfer receive) {
    receive.join(this);
    if (closed) {
      return;
    }
    if (lastReceive == null) {
      firstReceive = receive;
    } else {
      lastReceive.next = receive;
    }
    lastReceive = receive;
    connection.expect(1);
    startedCost += FrameHeader.BYTES + receive.left;
    drain();
    offerCredit();
  }

  int poll(Transfer transfer, boolean insist) {
    int work = drain() + connection.flush();
    // A send that has credit waits for room alone, and reading would only fill the backlog.
    if (!transfer.done && (transfer != firstSend || sentCost >= limit)) {
      work += connection.read(false, insist);
    }
    return work;
  }

  /** Drops all transfers, and from now on all that arrives. */
  void close() {
    for (Transfer receive = firstReceive; receive != null; receive = receive.next) {
      connection.expect(-1);
    }
    closed = true;
    firstSend = null;
    lastSend = null;
    firstReceive = null;
    lastReceive = null;
    backlog.discard();
  }

  /** Returns the signature of the oldest frame if no receive has started for it, else no words. */
  long[] unclaimed() {
    if (firstReceive != null || backlog.size() == 0) {
      return new long[0];
    }
    MemorySegment memory = backlog.memory();
    long at = backlog.start();
    return new long[] {
      FrameHeader.word(memory, at, 0),
      FrameHeader.word(memory, at, 1),
      FrameHeader.word(memory, at, 2)
    };
  }

  // Sending: called by FrameWriter.

  @Nullable Transfer nextSend() {
    return firstSend;
  }

  /** Returns how many bytes the credit allows in the next frame, or -1 if it allows no frame. */
  long allowance() {
    return sentCost < limit ? Math.max(limit - sentCost, 4096) : -1;
  }

  long currentLimit() {
    return Math.min(startedCost, consumedCost + GRANT_BYTES) + window;
  }

  boolean owesCredit() {
    return !closed && currentLimit() - advertised >= window / 2;
  }

  /** Counts a frame that the link has begun to take, with {@link #currentLimit} in it. */
  void committed(@Nullable Transfer send, int bodyBytes) {
    advertised = currentLimit();
    if (send != null) {
      sentCost += bodyBytes + (send.started ? 0 : FrameHeader.BYTES);
      send.started = true;
      send.advance(bodyBytes);
    }
  }

  /** Tells that the link has taken all of the last committed frame of data. */
  void written() {
    Transfer send = firstSend;
    if (send == null) {
      return;
    }
    if (send.left == 0) {
      firstSend = send.next;
      lastSend = firstSend == null ? null : lastSend;
      send.next = null;
      send.finish();
    }
    send.owner.moved(send);
  }

  void broke(Transfer transfer, RuntimeException cause) {
    close();
    transfer.owner.broke(cause);
  }

  // Receiving: called by FrameReader.

  void raiseLimit(long newLimit) {
    limit = newLimit;
  }

  void onHeader(MemorySegment memory, long at) {
    if (backlog.size() == 0 && firstReceive != null) {
      accept(firstReceive, memory, at);
    } else if (!closed) {
      backlog.append(memory, at, FrameHeader.BYTES);
    }
  }

  void onBody(MemorySegment memory, long at, int bytes) {
    int taken = 0;
    if (firstReceive != null && takesDirectly()) {
      taken = (int) Math.min(bytes, firstReceive.room);
      store(firstReceive, memory, at, taken);
    }
    if (taken < bytes && !closed) {
      backlog.append(memory, at + taken, bytes - taken);
    }
  }

  /** Returns whether the rest of the current frame can go straight to its receive. */
  boolean takesDirectly() {
    return backlog.size() == 0 && firstReceive != null && firstReceive.isMovable();
  }

  /** Reads from the link into the receive, and returns as {@link Link#read} does. */
  int readDirectly(Link link) throws IOException {
    Transfer receive = firstReceive;
    if (receive == null) {
      return 0;
    }
    int bytes;
    try {
      bytes = link.read(receive.memory, receive.offset, (int) Math.min(frameLeft, receive.room));
    } catch (IllegalStateException e) {
      broke(receive, e);
      return 0;
    }
    if (bytes > 0) {
      stored(receive, bytes);
    }
    return bytes;
  }

  private int drain() {
    int work = 0;
    for (Transfer receive; backlog.size() > 0 && (receive = firstReceive) != null; work++) {
      MemorySegment memory = backlog.memory();
      long at = backlog.start();
      if (frameLeft == 0) {
        backlog.skip(FrameHeader.BYTES);
        accept(receive, memory, at);
      } else if (receive.isMovable()) {
        int bytes = (int) Math.min(Math.min(frameLeft, receive.room), backlog.size());
        backlog.skip(bytes);
        store(receive, memory, at, bytes);
      } else {
        break;
      }
    }
    return work;
  }

  private void accept(Transfer receive, MemorySegment memory, long at) {
    frameLeft = FrameHeader.bodyBytes(memory, at);
    try {
      receive.owner.check(
          receive,
          FrameHeader.word(memory, at, 0),
          FrameHeader.word(memory, at, 1),
          FrameHeader.word(memory, at, 2),
          FrameHeader.blockBytes(memory, at));
      if (frameLeft > receive.left) {
        throw new IllegalStateException(
            "a frame of " + frameLeft + " bytes came where " + receive.left + " were expected");
      }
    } catch (RuntimeException e) {
      broke(receive, e);
      return;
    }
    consumedCost += receive.started ? 0 : FrameHeader.BYTES;
    receive.started = true;
    if (frameLeft == 0) {
      stored(receive, 0);
    }
  }

  private void store(Transfer receive, MemorySegment memory, long at, int bytes) {
    try {
      MemorySegment.copy(memory, JAVA_BYTE, at, receive.memory, JAVA_BYTE, receive.offset, bytes);
    } catch (IllegalStateException e) {
      broke(receive, e);
      return;
    }
    stored(receive, bytes);
  }

  private void stored(Transfer receive, int bytes) {
    receive.advance(bytes);
    frameLeft -= bytes;
    consumedCost += bytes;
    if (receive.left == 0) {
      firstReceive = receive.next;
      lastReceive = firstReceive == null ? null : lastReceive;
      receive.next = null;
      receive.finish();
      connection.expect(-1);
    }
    offerCredit();
    receive.owner.moved(receive);
  }

  private void offerCredit() {
    if (owesCredit()) {
      connection.enlist(this);
    }
  }
}
