package dev.ucc.core;

import dev.ucc.UccException;
import dev.ucc.algorithm.Algorithm;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.algorithm.Placement;
import dev.ucc.algorithm.ScheduleTask;
import dev.ucc.core.call.Arguments;
import dev.ucc.core.call.Signature;
import dev.ucc.core.link.Carrier;
import dev.ucc.core.selection.Choice;
import dev.ucc.core.selection.Selector;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlTask;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what runs each of a team's calls, initialises it on first use, and remembers the answer.
 */
final class Runners {
  private static final int CACHE_BITS = 9;

  private record Known(long word1, long bytes, long detail, Runner runner) {}

  private final CoreContext context;
  private final Members members;
  private final Selector selector;
  private final List<Lane> lanes = new ArrayList<>();
  private final Map<String, String> unusable = new HashMap<>();
  private final Map<String, Runner> byName = new HashMap<>();
  private final @Nullable Known[] cache = new Known[1 << CACHE_BITS];

  /** The choice for the running call, while its transport initialises. */
  private @Nullable Choice awaited;

  Runners(CoreContext context, Members members) {
    this.context = context;
    this.members = members;
    Placement placement = members.placement();
    selector =
        context.catalog.selector(members.size(), placement.ranksPerHost(), placement.hosts());
    for (int rank = members.size() - 1; rank >= 0; rank--) {
      for (var reason : context.job.card(members.worldRank(rank)).unavailable().entrySet()) {
        unusable.put(reason.getKey(), members.describe(rank) + ": " + reason.getValue());
      }
    }
    for (Carrier carrier : context.carriers) {
      boolean spans = placement.hosts() == 1 || carrier.transport().crossesHosts();
      if (spans && !unusable.containsKey(carrier.name())) {
        lanes.add(new Lane(carrier, members, context.coordinator, isLazy(carrier)));
        lanes.getLast().create();
      }
    }
  }

  /** Returns the transports that can span this team, best first. */
  List<Lane> lanes() {
    return lanes;
  }

  boolean isLazy(Carrier carrier) {
    return selector.lazyInit(carrier.transport());
  }

  /** Returns whether any enabled transport is not lazy, even one that this rank lacks. */
  boolean hasEager() {
    for (Transport transport : context.catalog.enabled()) {
      if (!selector.lazyInit(transport)) {
        return true;
      }
    }
    return false;
  }

  /** Throws if no transport can serve a call. */
  void checkServed(Arguments call) {
    if (members.size() > 1 && cached(call) == null) {
      selector.select(call, unusable);
    }
  }

  /**
   * Returns what runs a call, or null while its transport initialises.
   *
   * @throws dev.ucc.UccException if no transport can serve it
   */
  @Nullable Runner find(Arguments call, @Nullable DeviceCall device) {
    Runner runner = cached(call);
    if (runner != null) {
      return runner;
    }
    return remember(
        call, members.size() == 1 && device == null ? alone(call, false) : select(call, device));
  }

  /**
   * Returns what runs a call, if no init stands in the way of knowing.
   *
   * @throws dev.ucc.UccException if no transport can serve it
   */
  @Nullable Runner ready(Arguments call) {
    Runner runner = cached(call);
    return runner != null || members.size() == 1
        ? runner
        : ifReady(call, selector.select(call, unusable));
  }

  /** Returns what would launch a call on its device, if no init stands in the way of knowing. */
  @Nullable LaunchTask launcher(Arguments call) {
    Runner runner = cached(call);
    if (runner == null) {
      Choice choice = choose(call);
      runner = choice == null ? null : ifReady(call, choice);
    }
    return runner != null && runner.task() instanceof LaunchTask task ? task : null;
  }

  private @Nullable Runner ifReady(Arguments call, Choice choice) {
    Lane lane = laneOf(choice);
    return lane == null || lane.isReady() ? remember(call, runner(choice, lane)) : null;
  }

  private @Nullable Choice choose(Arguments call) {
    try {
      Choice choice = selector.select(call, unusable);
      return choice.staged() ? null : choice;
    } catch (UccException unserved) {
      return null; // The call reports that when its turn comes.
    }
  }

  private @Nullable Runner remember(Arguments call, @Nullable Runner runner) {
    if (runner != null) {
      long word1 = Signature.withoutRoot(call.word1());
      cache[slot(call)] = new Known(word1, call.bytes(), call.detail(), runner);
    }
    return runner;
  }

  private Runner alone(Arguments call, boolean staged) {
    Algorithm alone = Algorithms.alone(call.kind());
    return runner(Choice.way("self", staged), alone.name(), alone, null, staged);
  }

  private @Nullable Lane laneOf(Choice choice) {
    for (Lane lane : lanes) {
      if (lane.carrier().name().equals(choice.transportName())) {
        return lane;
      }
    }
    return null;
  }

  private @Nullable Runner cached(Arguments call) {
    Known known = cache[slot(call)];
    return known != null
            && known.word1() == Signature.withoutRoot(call.word1())
            && known.bytes() == call.bytes()
            && known.detail() == call.detail()
        ? known.runner()
        : null;
  }

  private static int slot(Arguments call) {
    long key = Signature.withoutRoot(call.word1()) * 0x1_0000_01B3L + call.bytes() + call.detail();
    return (int) (Signature.mix(key) >>> (Long.SIZE - CACHE_BITS));
  }

  private @Nullable Runner select(Arguments call, @Nullable DeviceCall device) {
    while (true) {
      Choice choice =
          awaited != null
              ? awaited
              : members.size() == 1 ? choose(call) : selector.select(call, unusable);
      if (choice == null) {
        return alone(call, true);
      }
      Lane lane = laneOf(choice);
      awaited = lane == null || settle(lane, device) ? null : choice;
      if (awaited != null) {
        return null;
      } else if (lane == null || lane.isReady()) {
        return runner(choice, lane);
      }
    }
  }

  /** Takes a step of a transport's init, and returns whether all members know the outcome. */
  boolean settle(Lane lane, @Nullable DeviceCall device) {
    if (!lane.step(device)) {
      return false;
    }
    String name = lane.carrier().name();
    String failure = lane.failure();
    if (failure != null
        && unusable.putIfAbsent(name, "its init failed on " + failure) == null
        && context.log.isNew(name)
        && members.rank() == 0) {
      Log.warn(members.name() + " falls back from " + name + ", whose init failed on " + failure);
    }
    return true;
  }

  private Runner runner(Choice choice, @Nullable Lane lane) {
    return runner(choice.way(), choice.algorithmName(), choice.algorithm(), lane, choice.staged());
  }

  private Runner runner(
      String transport,
      String algorithmName,
      TlAlgorithm algorithm,
      @Nullable Lane lane,
      boolean staged) {
    String name = String.join("/", algorithm.kind().name(), transport, algorithmName);
    Runner runner = byName.get(name);
    if (runner == null) {
      TeamMessenger messenger = null;
      TlTask task;
      if (algorithm instanceof Algorithm shared) {
        messenger =
            new TeamMessenger(context.network, members, lane == null ? null : lane.carrier());
        ScheduleTask schedule =
            new ScheduleTask(shared, members.placement(), messenger, context.scratch);
        task = staged ? schedule.staged() : schedule;
      } else if (lane != null && algorithm.launches()) {
        messenger = new TeamMessenger(context.network, members, null);
        Algorithm check = Algorithms.signatureCheck(algorithm.kind());
        task =
            new LaunchTask(
                lane.team(),
                algorithm,
                new ScheduleTask(check, members.placement(), messenger, context.scratch));
      } else if (lane != null) {
        task = lane.team().task(algorithm);
      } else {
        throw new IllegalStateException(transport + " was selected, but has no part in the team");
      }
      Counts.Tally tally = context.tallies.computeIfAbsent(name, _ -> new Counts.Tally());
      runner = new Runner(transport, algorithmName, task, messenger, tally);
      byName.put(name, runner);
    }
    return runner;
  }

  void close() {
    lanes.forEach(Lane::close);
  }
}
