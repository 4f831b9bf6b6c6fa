package dev.ucc.core.collective;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A context's completed collectives, by collective, transport and algorithm. */
public final class CallCounts {
  static final class Counter {
    long count;
  }

  private final Map<String, Counter> counters = new HashMap<>();

  Counter counter(String name) {
    return counters.computeIfAbsent(name, _ -> new Counter());
  }

  /** Returns the counts above zero, in the order of their names. */
  public Map<String, Long> snapshot() {
    Map<String, Long> calls = new TreeMap<>();
    counters.forEach((name, counter) -> calls.put(name, counter.count));
    calls.values().removeIf(count -> count == 0);
    return Collections.unmodifiableMap(calls);
  }
}
