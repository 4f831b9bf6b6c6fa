package dev.ucc.core.message;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.ucc.Buffer;
import dev.ucc.Status;
import dev.ucc.Team;
import dev.ucc.core.link.Connection;
import dev.ucc.core.link.Network;
import dev.ucc.core.link.Note;
import dev.ucc.core.link.Port;
import dev.ucc.core.link.Stream;
import dev.ucc.core.progress.Engine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Matches one team's messages to their receives.
 *
 * <p>A small message goes at once, in a note, while the sender has credit. Any other is offered;
 * its receive accepts it, and the data then follows on the pair's stream in the order of accepting.
 * So a receive can always pass over earlier messages, and what waits for one stays bounded.
 *
 * <p>A note's word 0 is its kind and tag, word 1 the type, and word 2 an offer's number or credit.
 */
public final class PostOffice {
  private static final int EAGER = 0;
  private static final int OFFER = 1;
  private static final int ACCEPT = 2;
  private static final int CREDIT = 3;

  /** What a waiting message costs beyond its data. */
  private static final int OVERHEAD_BYTES = 128;

  private static final int HEAP_SHARE = 16;

  private static final byte[] NO_BODY = {};

  private final Home home;
  private final Engine engine;
  private final Network network;
  private final Port port;
  private final long team;
  private final long credit;
  private final Map<Integer, Correspondent> correspondents = new HashMap<>();
  private final List<Correspondent> unconnected = new ArrayList<>();
  private final List<MessageOperation> staged = new ArrayList<>();
  private final Arrivals arrivals = new Arrivals();
  private final Unmatched unmatched = new Unmatched();
  private final Set<MessageOperation> pending = new LinkedHashSet<>();

  /** How many of the pending are sends. */
  private int unsent;

  /** Takes how many bytes all members together may have waiting at one of them. */
  public PostOffice(
      Home home, Engine engine, Network network, long team, int teamSize, long waitingBytes) {
    this.home = home;
    this.engine = engine;
    this.network = network;
    this.team = team;
    port = network.port(team);
    // Waiting messages lie in the receiver's heap, for which this rank's own is the best guess.
    long room = Math.min(waitingBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    credit = Math.max(port.window(), room / teamSize);
  }

  /** Starts to take the peers' notes. */
  public void open() {
    port.listen(this::onNote);
  }

  /** Starts a send. A synchronous one ends only after a receive has matched it. */
  public MessageOperation send(
      Buffer buffer, int destination, int tag, boolean confined, boolean synchronous) {
    Send send = new Send(this, buffer, destination, tag, confined);
    if (destination == Team.NO_RANK) {
      send.end(null);
      return send;
    }
    send.holdDevice(true);
    if (destination == home.rank()) {
      return sendToSelf(send, buffer, synchronous);
    }
    long bytes = buffer.byteSize();
    long type = Envelope.code(buffer.type());
    Correspondent to = correspondent(destination);
    Note note;
    if (!synchronous
        && bytes <= Note.MAX_BODY_BYTES
        && bytes + OVERHEAD_BYTES <= to.credit
        && !send.isOnDevice()) {
      byte[] body = send.memory().toArray(JAVA_BYTE);
      note = new Note(team, word0(EAGER, tag), type, 0, bytes, body, send::finish);
      to.credit -= bytes + OVERHEAD_BYTES;
    } else {
      note = new Note(team, word0(OFFER, tag), type, to.sent, bytes, NO_BODY, null);
      to.offered.put(to.sent, send);
    }
    to.sent++;
    addUnsent(send);
    dispatch(to, note);
    return send;
  }

  private Send sendToSelf(Send send, Buffer buffer, boolean synchronous) {
    long bytes = buffer.byteSize();
    MemorySegment copy;
    if (send.isOnDevice()) {
      // Later messages must not overtake this one, so even a posted send waits for its copy.
      copy = Arena.ofAuto().allocate(bytes);
      addUnsent(send);
      send.transfer(send.peer, bytes, copy);
      send.join();
    } else {
      copy =
          bytes <= Note.MAX_BODY_BYTES
              ? MemorySegment.ofArray(send.memory().toArray(JAVA_BYTE))
              : Arena.ofAuto().allocate(bytes).copyFrom(send.memory());
      send.end(null);
    }
    Envelope envelope = new Envelope(send.peer, send.tag, Envelope.code(buffer.type()), bytes);
    Arrival arrival = new Arrival(envelope, null, copy, 0);
    if (synchronous) {
      send.reset(false);
      arrival.ownSend = send;
      addUnsent(send);
    }
    arrive(arrival);
    return send;
  }

  private void addUnsent(Send send) {
    pending.add(send);
    unsent++;
  }

  /** Returns whether a small message would have to wait for its receive, for want of credit. */
  public boolean lacksCredit(Buffer buffer, int destination) {
    Correspondent to = correspondents.get(destination);
    long bytes = buffer.byteSize();
    return to != null && bytes <= Note.MAX_BODY_BYTES && bytes + OVERHEAD_BYTES > to.credit;
  }

  private void dispatch(Correspondent to, Note note) {
    if (to.connection != null) {
      to.connection.send(note);
      to.connection.flush();
      return;
    }
    if (to.queued.isEmpty()) {
      unconnected.add(to);
    }
    to.queued.addLast(note);
    step();
  }

  /**
   * Hands queued notes to opened links, advances messages on devices, and returns the work done.
   */
  public int step() {
    int work = 0;
    for (int i = unconnected.size() - 1; i >= 0; i--) {
      Connection connection = network.route(home.worldRank(unconnected.get(i).rank), null);
      if (connection != null) {
        Correspondent to = unconnected.remove(i);
        to.connection = connection;
        to.queued.forEach(connection::send);
        to.queued.clear();
        work++;
      }
    }
    for (int i = staged.size() - 1; i >= 0; i--) {
      if (staged.get(i).isReached()) {
        staged.remove(i);
      } else {
        work += staged.get(i).stepDevice();
      }
    }
    return work;
  }

  /** Starts a receive or, without a buffer, a probe. */
  public Receive receive(@Nullable Buffer buffer, int source, int tag, boolean confined) {
    Receive receive = new Receive(this, buffer, source, tag, confined);
    if (source == Team.NO_RANK) {
      receive.match(Envelope.NOBODY);
      receive.end(null);
      return receive;
    }
    receive.holdDevice(false);
    pending.add(receive);
    Arrival arrival = arrivals.find(source, tag);
    if (arrival == null) {
      unmatched.add(receive);
      return receive;
    } else if (!receive.isProbe()) {
      arrivals.remove(arrival);
    }
    match(receive, arrival);
    return receive;
  }

  /** Describes the first matching message that waits. */
  public Optional<Status> peek(int source, int tag) {
    if (source == Team.NO_RANK) {
      return Optional.of(Envelope.NOBODY);
    }
    Arrival arrival = arrivals.find(source, tag);
    return arrival == null ? Optional.empty() : Optional.of(arrival.envelope);
  }

  private void onNote(Connection via, Note note) {
    Correspondent from = correspondent(home.teamRank(via.peer()));
    int kind = (int) (note.word0() >>> 32);
    if (kind == CREDIT) {
      from.credit += note.word2();
    } else if (kind == ACCEPT) {
      Send send = from.offered.remove(note.word2());
      if (send != null) {
        port.stream(via, Stream.MESSAGES).send(send.transfer(from.rank, note.blockBytes(), null));
      }
    } else {
      from.arrived++;
      Envelope envelope =
          new Envelope(from.rank, (int) note.word0(), note.word1(), note.blockBytes());
      MemorySegment data = kind == EAGER ? MemorySegment.ofArray(note.body()) : null;
      arrive(new Arrival(envelope, via, data, note.word2()));
    }
  }

  private void arrive(Arrival arrival) {
    for (Receive receive; (receive = unmatched.take(arrival.envelope)) != null; ) {
      match(receive, arrival);
      if (!receive.isProbe()) {
        return;
      }
    }
    arrivals.add(arrival);
  }

  private void match(Receive receive, Arrival arrival) {
    Envelope envelope = arrival.envelope;
    long wanted = receive.match(envelope);
    Connection via = arrival.via;
    MemorySegment data = arrival.data;
    if (receive.isProbe()) {
      receive.finish();
    } else if (data != null) {
      if (via != null) {
        release(correspondent(envelope.source()), via, envelope.bytes() + OVERHEAD_BYTES);
      } else if (arrival.ownSend != null) {
        arrival.ownSend.finish();
      }
      receive.deliver(data.asSlice(0, wanted));
    } else if (via != null) {
      via.send(new Note(team, word0(ACCEPT, 0), 0, arrival.offer, wanted, NO_BODY, null));
      port.stream(via, Stream.MESSAGES).receive(receive.transfer(envelope.source(), wanted, null));
      via.flush();
    }
  }

  private void release(Correspondent from, Connection via, long bytes) {
    from.owed += bytes;
    if (from.owed >= port.window() / 4) {
      via.send(new Note(team, word0(CREDIT, 0), 0, from.owed, 0, NO_BODY, null));
      via.flush();
      from.owed = 0;
    }
  }

  private static long word0(int kind, int tag) {
    return (long) kind << 32 | tag;
  }

  private Correspondent correspondent(int rank) {
    return correspondents.computeIfAbsent(rank, _ -> new Correspondent(rank, credit));
  }

  /** Returns the operations that have not ended. */
  public Collection<MessageOperation> pending() {
    return pending;
  }

  /** Returns the sends that have not ended. */
  public List<MessageOperation> unsent() {
    return pending.stream().filter(Send.class::isInstance).toList();
  }

  public boolean hasUnsent() {
    return unsent > 0;
  }

  /** Returns how many messages were sent to each member. */
  public Map<Integer, Long> sentCounts() {
    Map<Integer, Long> counts = new HashMap<>();
    correspondents.forEach((rank, each) -> counts.put(rank, each.sent));
    return counts;
  }

  /** Ends all operations, each with its own exception. The team has closed its port. */
  public void failAll(Function<MessageOperation, RuntimeException> exception) {
    for (MessageOperation operation : pending) {
      operation.releaseDevice();
      operation.end(exception.apply(operation));
    }
    pending.clear();
    unsent = 0;
    unmatched.clear();
    arrivals.clear();
    unconnected.clear();
    correspondents.values().forEach(each -> each.offered.clear());
  }

  long arrivedFrom(int rank) {
    return correspondent(rank).arrived;
  }

  /** Has the rounds advance a message on a device. */
  void stage(MessageOperation operation) {
    staged.add(operation);
  }

  void withdraw(Receive receive) {
    unmatched.remove(receive);
  }

  void end(MessageOperation operation, @Nullable RuntimeException problem) {
    if (pending.remove(operation) && operation instanceof Send) {
      unsent--;
    }
    operation.releaseDevice();
    operation.end(problem);
  }

  Home home() {
    return home;
  }

  Engine engine() {
    return engine;
  }
}
