package dev.ucc.kit;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.Ucc;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.spi.Promise;
import dev.ucc.spi.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a suite tries, and how to start a job on it.
 *
 * @param name the transport's, or {@code hier}
 * @param transport null for {@code hier}, which runs only the core's algorithms
 * @param companions the other transports that its jobs allow
 * @param placements for each team to try, the host of each rank
 * @param jobs gives a builder that allows just the given transports
 */
record Subject(
    String name,
    @Nullable Transport transport,
    List<Transport> companions,
    List<MemoryKind> memory,
    List<List<Integer>> placements,
    Duration patience,
    Function<List<Transport>, Ucc.Builder> jobs) {

  Transport provider() {
    return Objects.requireNonNull(transport);
  }

  Set<Promise> promises() {
    return transport == null ? Promise.all() : transport.promises();
  }

  MemoryType memoryType() {
    return memory.getFirst().type();
  }

  /** Returns whether the buffers are on a device, and the subject has links for them to cross. */
  boolean isStaged() {
    return !memoryType().equals(MemoryType.HOST) && !servesDevices();
  }

  boolean servesDevices() {
    return !memoryType().equals(MemoryType.HOST) && transport != null && !transport.offersLinks();
  }

  /** Returns whether a companion's links can take every call that the subject refuses. */
  boolean hasFallback() {
    return servesDevices()
        && companions.stream().anyMatch(each -> each.offersLinks() && each.crossesHosts());
  }

  int largestTeam() {
    return placements.stream().mapToInt(List::size).max().orElseThrow();
  }

  String setting(String suffix) {
    return "UCC_TL_" + name.toUpperCase(Locale.ROOT) + "_" + suffix;
  }

  /** Returns a job in which the subject wins every call that it can serve. */
  Ucc.Builder job() {
    return job(transport);
  }

  /** As {@link #job()}, with another provider in the transport's place. */
  Ucc.Builder job(@Nullable Transport standIn) {
    List<Transport> allowed = new ArrayList<>(companions);
    if (standIn != null) {
      allowed.add(standIn);
    }
    return jobs.apply(allowed).set(setting("TUNE"), "inf");
  }

  /** Returns the same subject with another provider, such as one that watches the transport. */
  Subject through(Transport standIn) {
    return new Subject(name, standIn, companions, memory, placements, patience, jobs);
  }

  /** Returns the jobs that together force every algorithm of every collective on a team. */
  List<ForcedAlgorithm> forcings() {
    return forcings(placements);
  }

  List<ForcedAlgorithm> forcings(List<List<Integer>> teams) {
    Map<BufferUse, List<String>> names = new EnumMap<>(BufferUse.class);
    job()
        .runLocal(
            1,
            team -> {
              for (CollectiveKind kind : CollectiveKind.all()) {
                names.put(BufferUse.of(kind), team.context().algorithms(name, kind));
              }
            });
    int most = names.values().stream().mapToInt(List::size).max().orElseThrow();
    List<ForcedAlgorithm> forcings = new ArrayList<>();
    for (List<Integer> hosts : teams) {
      for (int index = 0; index < Math.max(1, most); index++) {
        forcings.add(new ForcedAlgorithm(this, hosts, index, names));
      }
    }
    return forcings;
  }
}
