package dev.ucc.kit;

import dev.ucc.CollectiveKind;
import dev.ucc.MemoryType;
import dev.ucc.Ucc;
import dev.ucc.spi.Promise;
import dev.ucc.spi.Transport;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a suite tries, and how to start a job on it.
 *
 * @param name the transport's, or {@code hier}
 * @param transport null for {@code hier}, which runs only the core's algorithms
 * @param placements for each team to try, the host of each rank
 * @param jobs gives builders that allow the transport and whatever it needs beside it
 */
record Subject(
    String name,
    @Nullable Transport transport,
    List<MemoryKind> memory,
    List<List<Integer>> placements,
    Supplier<Ucc.Builder> jobs) {

  Set<Promise> promises() {
    return transport == null ? Promise.all() : transport.promises();
  }

  MemoryType memoryType() {
    return memory.getFirst().type();
  }

  String setting(String suffix) {
    return "UCC_TL_" + name.toUpperCase(Locale.ROOT) + "_" + suffix;
  }

  /** Returns a job in which the subject wins every call that it can serve. */
  Ucc.Builder job() {
    return jobs.get().set(setting("TUNE"), "inf");
  }

  /** Returns the jobs that together force every algorithm of every collective on a team. */
  List<Forcing> forcings() {
    Map<Form, List<String>> names = new EnumMap<>(Form.class);
    job()
        .runLocal(
            1,
            team -> {
              for (CollectiveKind kind : CollectiveKind.all()) {
                names.put(Form.of(kind), team.context().algorithms(name, kind));
              }
            });
    int most = names.values().stream().mapToInt(List::size).max().orElseThrow();
    List<Forcing> forcings = new ArrayList<>();
    for (List<Integer> hosts : placements) {
      for (int index = 0; index < Math.max(1, most); index++) {
        forcings.add(new Forcing(this, hosts, index, names));
      }
    }
    return forcings;
  }
}
