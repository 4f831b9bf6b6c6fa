package dev.ucc.algorithm;

import dev.ucc.algorithm.schedule.Algorithm;
import dev.ucc.algorithm.schedule.NetworkModel;
import dev.ucc.algorithm.schedule.SimulatedCall;
import dev.ucc.algorithm.schedule.SimulatedNetwork;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;

/**
 * The simulated times of all the algorithms for one call.
 *
 * @param nanos by name, with the library's choice first; infinite for those that were stopped
 */
record AlgorithmComparison(SequencedMap<String, Double> nanos) {
  /** Runs them all, and stops each at so many times the time of the library's choice. */
  static AlgorithmComparison hold(NetworkModel model, SimulatedCall call, double patience) {
    SequencedMap<String, Double> nanos = new LinkedHashMap<>();
    double limit = Double.POSITIVE_INFINITY;
    for (Algorithm algorithm : call.algorithms()) {
      nanos.put(algorithm.name(), SimulatedNetwork.run(model, algorithm, call, limit).nanos());
      limit = patience * nanos.firstEntry().getValue();
    }
    return new AlgorithmComparison(nanos);
  }

  Map.Entry<String, Double> chosen() {
    return nanos.firstEntry();
  }

  Map.Entry<String, Double> best() {
    return nanos.entrySet().stream().min(Map.Entry.comparingByValue()).orElseThrow();
  }

  /** Returns the time of the library's choice as a multiple of the best. */
  double regret() {
    return chosen().getValue() / best().getValue();
  }
}
