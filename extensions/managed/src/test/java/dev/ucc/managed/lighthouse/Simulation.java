package dev.ucc.managed.lighthouse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.lighthouse.SimulatedConnection.Pipe;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MemberId;
import dev.ucc.managed.protocol.MemberSettings;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.QuorumMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Real members and a real coordinator under a seeded schedule. A fault may come between any two
 * messages. The safety rules are checked on the processes' own states, not on the protocol's.
 */
final class Simulation {
  private static final long MILLIS = 1_000_000;

  /** The faults that come together, besides freezes, stragglers and lost connections. */
  enum Weather {
    /** Members crash and leave; no size is known, and stragglers are soon left out. */
    MEMBERS_END(true, false, 300),
    /** A lighthouse with no file restarts, once the job has begun; no size is known. */
    LIGHTHOUSE_RESTARTS(false, true, 300),
    /**
     * A job of known size, with checkpoints, whose freezes are shorter than the join timeout.
     * Members and the lighthouse die alone, together and all at once, and its disk fails now and
     * then.
     */
    EVERYTHING(true, true, 60_000),
    /** The same, and the lighthouse's host restarts too. */
    HOST_RESTARTS(true, true, 60_000),
    /** Pairs of members cannot reach each other, and the last cut lasts. */
    PAIRS(false, false, 60_000);

    final boolean crashes;
    final boolean restarts;
    final long joinMillis;

    Weather(boolean crashes, boolean restarts, long joinMillis) {
      this.crashes = crashes;
      this.restarts = restarts;
      this.joinMillis = joinMillis;
    }
  }

  private record Step(long quorumId, long step) {}

  int commits;
  int aborts;
  int healings;
  int doubts;
  int rewinds;

  /** The newest state in the members' shared folder. */
  List<Long> checkpoint;

  /** The state that the last commit has left. */
  private List<Long> newest;

  private final Map<Long, Integer> checkpointAtForming = new HashMap<>();
  private Set<String> cutPair = Set.of();
  private SimulatedJournal journal;

  private final SplittableRandom random;
  private final Weather weather;
  private final Limits limits;
  private final int faultMillis;
  private final SimulatedProcess[] processes;
  private final List<SimulatedConnection> accepted = new ArrayList<>();
  private final Map<Long, List<String>> rosters = new HashMap<>();
  private final Map<Step, List<Long>> starts = new HashMap<>();
  private final Map<Step, Map<SimulatedProcess, Boolean>> decisions = new HashMap<>();

  private Coordinator coordinator;
  private long now = Long.MAX_VALUE - 3000 * MILLIS;
  private long elapsedMillis;
  private long incarnations;
  private boolean stormy;
  private int fullCommits;

  Simulation(long seed, Weather weather) {
    this.weather = weather;
    random = new SplittableRandom(seed);
    faultMillis = random.nextBoolean() ? 150 : 800;
    processes = new SimulatedProcess[random.nextInt(1, 6)];
    int minReplicas = random.nextBoolean() ? 1 : random.nextInt(1, processes.length + 1);
    limits = new Limits(minReplicas, weather.joinMillis * MILLIS, 200 * MILLIS);
    startJob();
  }

  private void startJob() {
    newest = null;
    journal = new SimulatedJournal();
    journal.fails = () -> stormy && hasCheckpoints() && random.nextInt(100) == 0;
    for (int i = 0; i < processes.length; i++) {
      spawn(i);
    }
    accepted.clear();
    startLighthouse();
  }

  boolean hasCheckpoints() {
    return weather.crashes && weather.restarts;
  }

  void run() {
    if (weather == Weather.LIGHTHOUSE_RESTARTS) {
      calm();
    }
    stormy = true;
    for (int i = 0; i < 8000; i++) {
      millisecond();
    }
    stormy = false;
    if (!cutPair.isEmpty() && limits.minReplicas() < processes.length) {
      for (int i = 0, enough = commits + 5 * processes.length; commits < enough; i++) {
        assertTrue(i < 10_000, () -> "a cut stops all: " + coordinator.snapshot(now));
        millisecond();
      }
    }
    cutPair = Set.of();
    calm();
  }

  /** Without faults, all must come to commit together. */
  private void calm() {
    fullCommits = 0;
    for (int i = 0; fullCommits < 5 * processes.length; i++) {
      assertTrue(i < 200_000, () -> "no progress: " + coordinator.snapshot(now));
      millisecond();
    }
  }

  private void millisecond() {
    now += MILLIS;
    if (++elapsedMillis % (limits.pulseNanos() / MILLIS) == 0) {
      coordinator.tick(now);
      if (coordinator.hasLostState()
          && Stream.of(processes)
              .noneMatch(each -> Objects.equals(each.state, newest) && !each.member.failed())) {
        assertNull(checkpoint, "the job failed although it had a checkpoint");
        startJob();
      }
    }
    for (int turn = 0; turn < processes.length; turn++) {
      int index = random.nextInt(processes.length);
      if (stormy && random.nextInt(faultMillis * processes.length) == 0) {
        fault(index);
      } else if (random.nextBoolean()) {
        turn(index);
      } else if (!accepted.isEmpty()) {
        deliver(accepted.get(random.nextInt(accepted.size())));
      }
    }
  }

  private void turn(int index) {
    SimulatedProcess process = processes[index];
    if (now - process.frozenUntilNanos < 0) {
      return;
    }
    if (process.member.failed()) {
      assertTrue(weather.crashes, process.member::whyEnded);
      crash(index);
      return;
    }
    SimulatedConnection connection = process.connection;
    if (connection == null) {
      if (random.nextInt(10) == 0) {
        process.connection = new SimulatedConnection();
        accepted.add(process.connection);
        process.member.connected(process.connection.up, now);
      }
    } else if (!connection.down.frames.isEmpty()) {
      process.member.receive(QuorumCodec.decode(connection.down.frames.remove()), now);
    } else if (connection.down.ended || process.member.tick(now)) {
      connection.up.close();
      process.connection = null;
      process.member.disconnected("cut");
    }
    if (now - process.busyUntilNanos >= 0 && random.nextInt(3) > 0) {
      process.work(now);
    }
  }

  private void deliver(SimulatedConnection connection) {
    Pipe up = connection.up;
    if (up.abandoned) {
      accepted.remove(connection);
    } else if (!up.frames.isEmpty()) {
      QuorumMessage message = QuorumCodec.decode(up.frames.remove());
      doubts += message instanceof QuorumMessage.Hello hello && hello.doubtfulStep() >= 0 ? 1 : 0;
      coordinator.receive(connection.down, message, now);
      if (stormy
          && message instanceof QuorumMessage.Yes
          && random.nextInt(20 * processes.length) == 0) {
        outage();
      }
    } else if (up.ended) {
      connection.down.close();
      coordinator.closed(connection.down, now);
    }
  }

  private void fault(int index) {
    SimulatedProcess process = processes[index];
    switch (random.nextInt(10)) {
      case 0 -> process.frozenUntilNanos = now + random.nextInt(1500) * MILLIS;
      case 1 -> process.busyUntilNanos = now + random.nextInt(700) * MILLIS;
      case 2 -> cut(process.connection);
      case 3, 4 -> {
        if (weather.crashes) {
          if (random.nextInt(4) == 0) {
            process.member.leave(false);
          }
          crash(index);
        }
      }
      case 5 -> {
        if (process.connection != null) {
          (random.nextBoolean() ? process.connection.up : process.connection.down).silent = true;
        }
      }
      case 6 -> {
        for (int i = 0; hasCheckpoints() && i < processes.length; i++) {
          crash(i);
        }
        if (random.nextBoolean()) {
          outage();
        }
      }
      case 7 -> {
        int other = random.nextInt(processes.length);
        if (weather == Weather.PAIRS) {
          cutPair = other == index ? Set.of() : Set.of("m" + index, "m" + other);
        }
      }
      default -> outage();
    }
  }

  /** Restarts the lighthouse, and may keep members from reporting to the new one. */
  private void outage() {
    if (!weather.restarts) {
      return;
    }
    accepted.forEach(this::cut);
    accepted.clear();
    if (weather == Weather.HOST_RESTARTS && random.nextBoolean()) {
      journal.restartHost();
    }
    startLighthouse();
    for (int i = 0; i < processes.length; i++) {
      SimulatedProcess process = processes[i];
      if (random.nextInt(3) == 0) {
        for (int turns = random.nextInt(8); turns > 0; turns--) {
          turn(i);
        }
        process.frozenUntilNanos = now + random.nextInt(1500) * MILLIS;
      } else if (weather.crashes && random.nextInt(3) == 0) {
        crash(i);
      }
    }
  }

  private void cut(SimulatedConnection connection) {
    if (connection != null) {
      connection.up.cut(random.nextInt(3));
      connection.down.cut(random.nextInt(3));
    }
  }

  /** The lighthouse may hear of a crash at once, or only by the silence. */
  private void crash(int index) {
    SimulatedConnection connection = processes[index].connection;
    if (connection != null && random.nextInt(4) > 0) {
      connection.up.close();
    }
    spawn(index);
  }

  private void spawn(int index) {
    int expected = hasCheckpoints() ? processes.length : 0;
    long timeoutNanos = (weather.crashes && random.nextBoolean() ? 400 : 30_000) * MILLIS;
    MemberId peer = new MemberId("m" + index, 1000 * ++incarnations);
    MemberSettings terms =
        new MemberSettings(expected, 1, timeoutNanos, hasCheckpoints(), -1, incarnations);
    processes[index] = new SimulatedProcess(this, peer, terms);
    processes[index].frozenUntilNanos = now + random.nextInt(100) * MILLIS;
    processes[index].busyUntilNanos = now;
  }

  private void startLighthouse() {
    Journal kept =
        weather == Weather.LIGHTHOUSE_RESTARTS ? Journal.none(Journal.Certainty.NONE) : journal;
    coordinator = new Coordinator(limits, kept, 1 + 1000 * elapsedMillis, now);
  }

  boolean isCut(Quorum quorum) {
    return !cutPair.isEmpty() && quorum.members().containsAll(cutPair);
  }

  List<Integer> unreachable(Quorum quorum, int index) {
    return IntStream.range(0, quorum.members().size())
        .filter(
            i ->
                i != index
                    && cutPair.equals(Set.of(quorum.members().get(i), quorum.members().get(index))))
        .boxed()
        .toList();
  }

  void publish(List<Long> state) {
    checkpoint = checkpoint == null || state.size() >= checkpoint.size() ? state : checkpoint;
  }

  boolean mishap() {
    return stormy && random.nextInt(20) == 0;
  }

  void began(SimulatedProcess process, Quorum quorum) {
    assertEquals(quorum.members(), rosters.computeIfAbsent(quorum.id(), _ -> quorum.members()));
    assertEquals(process.peer.name(), quorum.members().get(quorum.index()));
    assertTrue(quorum.members().size() >= limits.minReplicas());
    checkpointAtForming.putIfAbsent(quorum.id(), checkpoint == null ? 0 : checkpoint.size() - 1);
    if (!quorum.healing()) {
      assertNotNull(process.state, "a torn state took part");
      assertEquals(quorum.step(), process.state.size() - 1);
      assertEquals(
          starts.computeIfAbsent(new Step(quorum.id(), quorum.step()), _ -> process.state),
          process.state,
          "participants hold different states");
    }
  }

  void gathered(Quorum quorum, List<byte[]> values) {
    assertEquals(quorum.members().size(), values.size());
    for (int i = 0; i < values.size(); i++) {
      assertEquals(i, values.get(i)[0]);
    }
  }

  /** Returns the state that a donor has offered for the step, or null if the transfer fails. */
  List<Long> donation(Quorum quorum) {
    healings++;
    return mishap() ? null : starts.get(new Step(quorum.id(), quorum.step()));
  }

  void decided(SimulatedProcess process, Quorum quorum, boolean committed) {
    Map<SimulatedProcess, Boolean> others =
        decisions.computeIfAbsent(new Step(quorum.id(), quorum.step()), _ -> new HashMap<>());
    // Without a file, the lighthouse forgets a quorum once a later one has committed.
    if (!committed
        && weather == Weather.LIGHTHOUSE_RESTARTS
        && newest != null
        && newest.getLast() > quorum.id()) {
      return;
    }
    for (SimulatedProcess other : processes) {
      assertEquals(committed, others.getOrDefault(other, committed), "survivors disagree");
    }
    if (committed && !others.containsValue(true)) {
      checkOneHistory(quorum, process.state);
    }
    others.put(process, committed);
    if (committed) {
      commits++;
      fullCommits += quorum.members().size() == processes.length ? 1 : 0;
      assertEquals(process.state.size() - 1, process.member.state().step());
    } else {
      aborts++;
    }
  }

  /** Each commit follows the last, unless the job has said that it goes back to its checkpoint. */
  private void checkOneHistory(Quorum quorum, List<Long> result) {
    List<Long> start = result.subList(0, result.size() - 1);
    boolean mayHaveLostOne = weather == Weather.HOST_RESTARTS;
    if (newest != null && !start.equals(newest) && !quorum.initial()) {
      assertTrue(mayHaveLostOne && start.equals(newest.subList(0, newest.size() - 1)), "a fork");
    } else if (newest != null && !start.equals(newest)) {
      rewinds++;
      assertTrue(quorum.step() > 0, "the job began again");
      assertTrue(
          quorum.step() >= checkpointAtForming.get(quorum.id()), "it went past a checkpoint");
      assertTrue(quorum.lostStep() >= 0 || mayHaveLostOne, "it went back in silence");
      assertTrue(
          Stream.of(processes)
              .noneMatch(
                  each ->
                      newest.equals(each.state)
                          && each.member.state().isCommitted()
                          && !each.member.failed()),
          "it went back while its newest state was alive");
    }
    newest = result;
  }
}
