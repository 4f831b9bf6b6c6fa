package dev.ucc.core.collective;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.UccException;
import dev.ucc.algorithm.Algorithms;
import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.ScheduleTask;
import dev.ucc.algorithm.schedule.ScratchPool;
import dev.ucc.core.job.Members;
import dev.ucc.core.message.Channel;
import dev.ucc.core.message.LinkTable;
import dev.ucc.core.message.Mailbox;
import dev.ucc.core.progress.Failure;
import dev.ucc.core.progress.Operation;
import dev.ucc.core.selection.Choice;
import dev.ucc.core.selection.Option;
import dev.ucc.core.selection.Selector;
import dev.ucc.spi.DeviceCall;
import dev.ucc.spi.TlAlgorithm;
import dev.ucc.spi.TlTask;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A team's table of what runs its calls. It has a row for each collective and kind of memory, with
 * the ways to run it, best first. A call takes the first way that accepts its size and operator.
 */
public final class Runners {
  /** Nothing can run a call. Every member finds the same. */
  static final class Unserved extends Exception implements Failure {
    private static final long serialVersionUID = 1L;

    Unserved(String message) {
      super(message);
    }

    @Override
    public RuntimeException toException(Operation failed) {
      return new UccException(String.valueOf(getMessage()));
    }
  }

  private static final class Way {
    /** Null for the copy that a team of one falls back on. */
    final @Nullable Option option;

    @Nullable Runner runner;

    Way(@Nullable Option option) {
      this.option = option;
    }
  }

  private static final int MEMORY_TYPES = MemoryType.all().size();

  private final Members members;
  private final Selector selector;
  private final TransportTeams transports;
  private final LinkTable network;
  private final Mailbox mailbox;
  private final ScratchPool scratch;
  private final CallCounts counts;
  private final Way[] @Nullable [] rows = new Way[CollectiveKind.all().size() * MEMORY_TYPES][];
  private final Map<String, Runner> byName = new HashMap<>();

  /** How many transports were unusable when the rows were made. */
  private int unusable;

  public Runners(
      Members members,
      Selector selector,
      TransportTeams transports,
      LinkTable network,
      Mailbox mailbox,
      ScratchPool scratch,
      CallCounts counts) {
    this.members = members;
    this.selector = selector;
    this.transports = transports;
    this.network = network;
    this.mailbox = mailbox;
    this.scratch = scratch;
    this.counts = counts;
  }

  /** Returns what runs a call, if no init stands in the way of knowing. */
  @Nullable Runner ready(Arguments call) throws Unserved {
    Way way = find(call);
    return way.runner != null ? way.runner : ifReady(call, way);
  }

  /** Returns what runs a call, or takes a step of its transport's init and returns null. */
  @Nullable Runner initialise(SignedCall call) throws Unserved {
    while (true) {
      Way way = find(call);
      TransportTeam transport = transportOf(way);
      if (transport != null && !transports.initialise(transport, call.device)) {
        return null;
      } else if (transport == null || transport.isReady()) {
        return ifReady(call, way);
      }
      forgetUnusable();
    }
  }

  /** Throws if no transport can serve a call. */
  void checkServed(Arguments call) {
    try {
      find(call);
    } catch (Unserved e) {
      throw new UccException(String.valueOf(e.getMessage()));
    }
  }

  /** Returns what would launch a call on its device, if no init stands in the way of knowing. */
  @Nullable LaunchTask launcher(Arguments call) {
    try {
      Runner runner = ready(call);
      return runner != null && runner.task() instanceof LaunchTask task ? task : null;
    } catch (Unserved e) {
      return null; // The call reports that when its turn comes.
    }
  }

  /** Tells the transport that would launch a call, if any, that it has been posted. */
  void reserveLaunch(Arguments call, DeviceCall device) {
    try {
      Way way = find(call);
      TransportTeam transport = transportOf(way);
      if (transport != null && way.option != null && way.option.choice().algorithm().launches()) {
        transport.team().reserveLaunch(device);
      }
    } catch (Unserved _) {
      // The call reports that when its turn comes.
    }
  }

  Collection<Channel> channels() {
    return mailbox.collectiveChannels();
  }

  private Way find(Arguments call) throws Unserved {
    int index = call.form.kind.ordinal() * MEMORY_TYPES + call.memoryType.ordinal();
    Way[] row = rows[index];
    if (row == null) {
      row = row(call.form.kind, call.memoryType);
      rows[index] = row;
    }
    // Counting with != keeps the compiler from unrolling a loop that nearly always ends at once.
    for (int i = 0; i != row.length; i++) {
      Option option = row[i].option;
      if (option == null || option.accepts(call)) {
        return row[i];
      }
    }
    throw new Unserved(selector.explain(call, transports.unusable()));
  }

  private Way[] row(CollectiveKind kind, MemoryType memoryType) {
    List<Way> row = new ArrayList<>();
    boolean alone = members.size() == 1;
    if (!alone || !memoryType.equals(MemoryType.HOST)) {
      for (Option option : selector.options(kind, memoryType, transports.unusable())) {
        if (!alone || !option.choice().staged()) {
          row.add(new Way(option));
        }
      }
    }
    if (alone) {
      row.add(new Way(null));
    }
    return row.toArray(new Way[0]);
  }

  /** Drops the rows once a transport's init has failed. */
  private void forgetUnusable() {
    if (unusable != transports.unusable().size()) {
      unusable = transports.unusable().size();
      Arrays.fill(rows, null);
    }
  }

  private @Nullable TransportTeam transportOf(Way way) {
    return way.option == null ? null : transports.named(way.option.choice().transportName());
  }

  private @Nullable Runner ifReady(Arguments call, Way way) {
    TransportTeam transport = transportOf(way);
    if (way.option == null) {
      boolean staged = !call.memoryType.equals(MemoryType.HOST);
      Algorithm alone = Algorithms.alone(call.kind());
      way.runner = runner(Choice.way("self", staged), alone.name(), alone, null, staged);
    } else if (transport == null || transport.isReady()) {
      Choice choice = way.option.choice();
      way.runner =
          runner(
              choice.way(), choice.algorithmName(), choice.algorithm(), transport, choice.staged());
    } else if (transport.failure() != null) {
      forgetUnusable(); // An allocation, or an init that is not lazy, has found it unusable.
    }
    return way.runner;
  }

  private Runner runner(
      String way,
      String algorithmName,
      TlAlgorithm algorithm,
      @Nullable TransportTeam transport,
      boolean staged) {
    String name = String.join("/", algorithm.kind().name(), way, algorithmName);
    Runner runner = byName.get(name);
    if (runner == null) {
      CallMessenger messenger = null;
      TlTask task;
      if (algorithm instanceof Algorithm shared) {
        messenger =
            new CallMessenger(
                network, mailbox, members, transport == null ? null : transport.loaded());
        ScheduleTask schedule = new ScheduleTask(shared, members.placement(), messenger, scratch);
        task = staged ? schedule.staged() : schedule;
      } else if (transport != null && algorithm.launches()) {
        messenger = new CallMessenger(network, mailbox, members, null);
        Algorithm check = Algorithms.signatureCheck(algorithm.kind());
        task =
            new LaunchTask(
                transport.team(),
                algorithm,
                new ScheduleTask(check, members.placement(), messenger, scratch));
      } else if (transport != null) {
        task = transport.team().task(algorithm);
      } else {
        throw new IllegalStateException(way + " was selected, but has no part in the team");
      }
      runner = new Runner(way, algorithmName, task, messenger, counts.counter(name));
      byName.put(name, runner);
    }
    return runner;
  }
}
