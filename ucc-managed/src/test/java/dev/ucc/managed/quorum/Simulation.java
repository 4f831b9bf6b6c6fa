package dev.ucc.managed.quorum;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.managed.quorum.SimulatedConnection.Pipe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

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
    /** The lighthouse restarts, once the job has begun; no size is known. */
    LIGHTHOUSE_RESTARTS(false, true, 300),
    /** Both, in a job of known size whose freezes are shorter than the join timeout. */
    EVERYTHING(true, true, 60_000);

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

  private final SplittableRandom random;
  private final Weather weather;
  private final Limits limits;
  private final int faultMillis;
  private final SimulatedProcess[] processes;
  private final List<SimulatedConnection> accepted = new ArrayList<>();
  private final Map<Long, List<String>> rosters = new HashMap<>();
  private final Map<Step, List<Long>> starts = new HashMap<>();
  private final Map<Step, Map<SimulatedProcess, Boolean>> decisions = new HashMap<>();
  private final Map<Long, Integer> longest = new HashMap<>();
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
    for (int i = 0; i < processes.length; i++) {
      spawn(i);
    }
    startLighthouse();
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
      assertTrue(weather.crashes, "a member was lost although none crashed");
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
      process.member.receive(Codec.decode(connection.down.frames.remove()), now);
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
      Message message = Codec.decode(up.frames.remove());
      doubts += message instanceof Message.Hello hello && hello.doubtfulStep() >= 0 ? 1 : 0;
      coordinator.receive(connection.down, message, now);
      if (stormy && message instanceof Message.Yes && random.nextInt(20 * processes.length) == 0) {
        outage();
      }
    } else if (up.ended) {
      connection.down.close();
      coordinator.closed(connection.down, now);
    }
  }

  private void fault(int index) {
    SimulatedProcess process = processes[index];
    switch (random.nextInt(7)) {
      case 0 -> process.frozenUntilNanos = now + random.nextInt(1500) * MILLIS;
      case 1 -> process.busyUntilNanos = now + random.nextInt(700) * MILLIS;
      case 2 -> cut(process.connection);
      case 3, 4 -> {
        if (weather.crashes) {
          if (random.nextInt(4) == 0) {
            process.member.leave();
          }
          crash(index);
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
    int expected = weather == Weather.EVERYTHING ? processes.length : 0;
    long timeoutNanos = (weather.crashes && random.nextBoolean() ? 400 : 30_000) * MILLIS;
    Peer peer = new Peer("m" + index, ++incarnations);
    processes[index] = new SimulatedProcess(this, peer, expected, timeoutNanos);
    processes[index].frozenUntilNanos = now + random.nextInt(100) * MILLIS;
    processes[index].busyUntilNanos = now;
  }

  private void startLighthouse() {
    coordinator = new Coordinator(limits, 1 + 1000 * elapsedMillis, now);
  }

  boolean mishap() {
    return stormy && random.nextInt(20) == 0;
  }

  void began(SimulatedProcess process, Quorum quorum) {
    assertEquals(quorum.members(), rosters.computeIfAbsent(quorum.id(), _ -> quorum.members()));
    assertEquals(process.peer.name(), quorum.members().get(quorum.index()));
    assertTrue(quorum.members().size() >= limits.minReplicas());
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
    for (SimulatedProcess other : processes) {
      assertEquals(committed, others.getOrDefault(other, committed), "survivors disagree");
      if (committed && other.state != null && !other.member.failed()) {
        checkOneHistory(process.state, other.state);
      }
    }
    others.put(process, committed);
    if (committed) {
      commits++;
      fullCommits += quorum.members().size() == processes.length ? 1 : 0;
      longest.merge(process.state.getFirst(), process.state.size(), Math::max);
      assertEquals(process.state.size() - 1, process.member.step());
    } else {
      aborts++;
    }
  }

  private void checkOneHistory(List<Long> committed, List<Long> other) {
    if (committed.getFirst().equals(other.getFirst())) {
      int common = Math.min(committed.size(), other.size());
      assertEquals(
          other.subList(0, common), committed.subList(0, common), "a step has two commits");
    } else if (other.size() > 1 && committed.getLast() > other.getLast()) {
      assertFalse(
          other.size() == longest.get(other.getFirst()),
          "the job began again while its newest state was alive");
    }
  }
}
