package dev.ucc.algorithm.schedule;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Runs the schedules that a real algorithm writes for every rank, on a virtual clock. It stands in
 * for {@link ScheduleTask} and the {@link Messenger}, and moves no data. Each rank has its own
 * clock, and runs until it needs a time that another has yet to work out, so the order in which
 * ranks run does not matter. It fails if two ranks disagree on a message, or if ranks deadlock.
 */
public final class SimulatedNetwork {
  /** What a call took: the time until its last rank was done, and the most of any one rank. */
  public record Cost(double nanos, long messages, long bytes, long scratchBytes) {}

  /** A message that at least one of its two ranks has come to. Times are NaN until known. */
  private static final class Message {
    final int bytes;
    double askedNanos = Double.NaN;
    double arrivalNanos = Double.NaN;

    Message(int bytes) {
      this.bytes = bytes;
    }
  }

  private final class Rank {
    final int rank;
    final RecordedSchedule script = new RecordedSchedule(size);
    final List<Message> awaited = new ArrayList<>();
    int missing;
    boolean waitsForGrant;
    boolean hasMorePasses = true;
    long passes;
    long messages;
    long bytes;
    double clock;
    double sendsDone;
    double outFree;
    double inFree;

    Rank(int rank) {
      this.rank = rank;
    }
  }

  /** The most pairs with messages on their way, which bounds the memory of a simulation. */
  private static final int MOST_PAIRS = 300_000;

  private final NetworkModel model;
  private final Algorithm algorithm;
  private final SimulatedCall call;
  private final int size;
  private final int window;
  private final Schedule schedule;
  private final Rank[] ranks;
  private final Queue<Rank> runnable = new ArrayDeque<>();

  /** For each pair, the sends that have no receive yet, or else the receives that have no send. */
  private final Map<Integer, ArrayDeque<Message>> unmatched = new HashMap<>();

  private long scratchBytes;

  private SimulatedNetwork(NetworkModel model, Algorithm algorithm, SimulatedCall call) {
    this.model = model;
    this.algorithm = algorithm;
    this.call = call;
    size = call.teamSize();
    window = NetworkModel.windowBytes(size);
    schedule = new Schedule(new Placement(IntStream.range(0, size).toArray(), 0));
    ranks = IntStream.range(0, size).mapToObj(Rank::new).toArray(Rank[]::new);
  }

  /** Runs a call that all ranks start at once. Past a limit it stops, with an infinite time. */
  public static Cost run(
      NetworkModel model, Algorithm algorithm, SimulatedCall call, double limitNanos) {
    return new SimulatedNetwork(model, algorithm, call).run(limitNanos);
  }

  private Cost run(double limitNanos) {
    runnable.addAll(Arrays.asList(ranks));
    for (Rank rank; (rank = runnable.poll()) != null; ) {
      runRound(rank);
      if (rank.clock > limitNanos || unmatched.size() > MOST_PAIRS) {
        return new Cost(Double.POSITIVE_INFINITY, 0, 0, 0);
      }
    }
    double nanos = 0;
    long messages = 0;
    long bytes = 0;
    for (Rank rank : ranks) {
      check(!rank.hasMorePasses && rank.script.isOver(), "a rank waits for ever");
      nanos = Math.max(nanos, rank.clock);
      messages = Math.max(messages, rank.messages);
      bytes = Math.max(bytes, rank.bytes);
    }
    check(unmatched.isEmpty(), "a message is never received");
    return new Cost(nanos, messages, bytes, scratchBytes);
  }

  /** Runs a rank to the end of its round, or until it must wait. */
  private void runRound(Rank rank) {
    RecordedSchedule script = rank.script;
    if (script.isOver() && !plan(rank)) {
      return;
    }
    for (; script.kind() != RecordedSchedule.Kind.AWAIT; script.advance()) {
      if (script.kind() == RecordedSchedule.Kind.WORK) {
        rank.clock +=
            script.steps() * NetworkModel.STEP_NANOS + script.bytes() / model.memoryRate();
      } else if (script.kind() == RecordedSchedule.Kind.RECEIVE) {
        receive(rank, ranks[script.peer()], script.bytes());
      } else if (!send(rank, ranks[script.peer()], script.bytes())) {
        return;
      }
    }
    if (rank.missing == 0) {
      complete(rank);
      script.advance();
      runnable.add(rank);
    }
  }

  private boolean plan(Rank rank) {
    if (!rank.hasMorePasses) {
      return false;
    }
    takeViewOf(rank.rank);
    schedule.begin(call, rank.passes++);
    algorithm.plan(schedule);
    schedule.await();
    rank.script.load(schedule);
    rank.hasMorePasses = schedule.hasMorePasses();
    scratchBytes = Math.max(scratchBytes, schedule.scratchBytes());
    return true;
  }

  private void receive(Rank rank, Rank from, int bytes) {
    Message message = peek(from, rank);
    if (message == null || !Double.isNaN(message.askedNanos)) {
      message = enqueue(from, rank, bytes);
      rank.missing++;
      if (from.waitsForGrant) {
        from.waitsForGrant = false;
        runnable.add(from);
      }
    } else {
      match(from, rank, bytes);
    }
    message.askedNanos = rank.clock;
    rank.awaited.add(message);
  }

  /** Returns false if the message is longer than the window, and its receive has yet to start. */
  private boolean send(Rank rank, Rank to, int bytes) {
    Message message = peek(rank, to);
    boolean asked = message != null && Double.isNaN(message.arrivalNanos);
    if (!asked && bytes > window) {
      rank.waitsForGrant = true;
      return false;
    }
    message = asked ? match(rank, to, bytes) : enqueue(rank, to, bytes);
    rank.clock += model.overheadNanos();
    double left = Math.max(rank.outFree, rank.clock) + wireNanos(bytes);
    if (bytes > window) {
      double granted = message.askedNanos + model.latencyNanos();
      left = Math.max(left, granted + wireNanos(bytes - window));
      rank.sendsDone = Math.max(rank.sendsDone, granted);
    }
    rank.clock += bytes / model.socketRate();
    rank.outFree = Math.max(left, rank.clock);
    rank.sendsDone = Math.max(rank.sendsDone, left - wireNanos(NetworkModel.SOCKET_BYTES));
    rank.messages++;
    rank.bytes += bytes;
    message.arrivalNanos = rank.outFree + model.latencyNanos();
    if (asked && --to.missing == 0 && to.script.kind() == RecordedSchedule.Kind.AWAIT) {
      runnable.add(to);
    }
    return true;
  }

  /** Takes in the round's messages, which share the rank's port and its core. */
  private void complete(Rank rank) {
    rank.awaited.sort(Comparator.comparingDouble(message -> message.arrivalNanos));
    for (Message message : rank.awaited) {
      rank.inFree = Math.max(message.arrivalNanos, rank.inFree + wireNanos(message.bytes));
      double copied = rank.clock + message.bytes / model.socketRate();
      rank.clock = Math.max(copied, rank.inFree) + model.overheadNanos();
    }
    rank.awaited.clear();
    rank.clock = Math.max(rank.clock, rank.sendsDone);
  }

  private double wireNanos(int bytes) {
    return (bytes + NetworkModel.HEADER_BYTES) / model.wireRate();
  }

  private Message peek(Rank from, Rank to) {
    ArrayDeque<Message> queue = unmatched.get(pair(from, to));
    return queue == null ? null : queue.peek();
  }

  private Message enqueue(Rank from, Rank to, int bytes) {
    Message message = new Message(bytes);
    unmatched.computeIfAbsent(pair(from, to), _ -> new ArrayDeque<>(2)).add(message);
    return message;
  }

  private Message match(Rank from, Rank to, int bytes) {
    ArrayDeque<Message> queue = unmatched.get(pair(from, to));
    Message message = queue.remove();
    if (queue.isEmpty()) {
      unmatched.remove(pair(from, to));
    }
    check(message.bytes == bytes, "a send and its receive differ in length");
    return message;
  }

  /** Numbers a pair. The odd factor spreads the pairs of a ring over a hash table. */
  private int pair(Rank from, Rank to) {
    return (from.rank * size + to.rank) * 0x9E3779B1;
  }

  private void check(boolean holds, String fault) {
    if (!holds) {
      throw new AssertionError(algorithm.name() + ", " + call + ": " + fault);
    }
  }

  /** One schedule plans for all ranks, since thousands of them would not fit the heap. */
  private void takeViewOf(int rank) {
    try {
      Field me = RankGroup.class.getDeclaredField("me");
      me.setAccessible(true);
      me.setInt(schedule.team.all(), rank);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("RankGroup has changed", e);
    }
  }
}
