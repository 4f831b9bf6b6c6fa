package dev.ucc.core.collective;

import dev.ucc.core.job.JobInfo;
import dev.ucc.core.job.JobStore;
import dev.ucc.core.job.LoadedTransport;
import dev.ucc.core.job.Members;
import dev.ucc.core.selection.Selector;
import dev.ucc.spi.DeviceCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The transports that can span one team, and why the others cannot. */
public final class TransportTeams {
  private final Members members;
  private final JobStore store;
  private final List<TransportTeam> all = new ArrayList<>();
  private final Map<String, String> unusable = new HashMap<>();

  public TransportTeams(
      JobInfo job,
      Members members,
      JobStore store,
      List<LoadedTransport> loaded,
      Selector selector) {
    this.members = members;
    this.store = store;
    for (int rank = members.size() - 1; rank >= 0; rank--) {
      for (var reason : job.info(members.worldRank(rank)).unavailable().entrySet()) {
        unusable.put(reason.getKey(), members.describe(rank) + ": " + reason.getValue());
      }
    }
    for (LoadedTransport each : loaded) {
      if (selector.spans(each.transport()) && !unusable.containsKey(each.name())) {
        all.add(new TransportTeam(each, members, store, selector.lazyInit(each.transport())));
        all.getLast().create();
      }
    }
  }

  /** Returns them best first. */
  public List<TransportTeam> all() {
    return all;
  }

  /** Returns why, by name, a transport cannot be used. It only ever grows. */
  Map<String, String> unusable() {
    return unusable;
  }

  /** Returns the one of that name, or null for {@code hier}. */
  @Nullable TransportTeam named(String name) {
    for (TransportTeam each : all) {
      if (each.loaded().name().equals(name)) {
        return each;
      }
    }
    return null;
  }

  /** Takes a step of a transport's init, and returns whether all members know the outcome. */
  public boolean initialise(TransportTeam transport, @Nullable DeviceCall device) {
    if (!transport.step(device)) {
      return false;
    }
    String name = transport.loaded().name();
    String failure = transport.failure();
    if (failure != null
        && unusable.putIfAbsent(name, "its init failed on " + failure) == null
        && store.isFirstWarning(name)
        && members.rank() == 0) {
      store.warnOnce(
          name, members.name() + " falls back from " + name + ", whose init failed on " + failure);
    }
    return true;
  }

  public void close() {
    all.forEach(TransportTeam::close);
  }
}
