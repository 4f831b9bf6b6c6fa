package dev.ucc.tests.conformance;

import dev.ucc.kit.MemoryKind;
import dev.ucc.kit.TransportConformance;
import dev.ucc.spi.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The kit cut down to pairs of ranks, for transports that a test has made. */
abstract class Small extends TransportConformance {
  private final Duration patience;
  private final List<String> companions;

  private Small(Transport transport, Duration patience, List<String> companions) {
    super(transport);
    this.patience = patience;
    this.companions = companions;
  }

  static Small of(Transport transport, String... companions) {
    return new Small(transport, Duration.ofMinutes(1), List.of(companions)) {};
  }

  /** For a transport that is meant to hang. */
  static Small impatient(Transport transport) {
    return new Small(transport, Duration.ofSeconds(2), List.of()) {};
  }

  static Transport real(String name) {
    return installed(name);
  }

  @Override
  protected List<Integer> teamSizes() {
    return List.of(2);
  }

  @Override
  protected List<MemoryKind> memory() {
    return MemoryKind.host().subList(0, 1);
  }

  @Override
  protected int minimumCases() {
    return 0;
  }

  @Override
  protected Duration patience() {
    return patience;
  }

  @Override
  protected List<String> companions() {
    return companions;
  }

  /** Returns the numbers of the sweep's rules that fail. */
  List<Integer> brokenInSweep() {
    Map<Integer, Runnable> rules = new TreeMap<>();
    rules.put(1, this::rule01_resultsMatchTheReference);
    rules.put(2, this::rule02_sourcesStayUnchanged);
    rules.put(3, this::rule03_nothingElseIsWritten);
    rules.put(4, this::rule04_servesWhatItDeclares);
    rules.put(7, this::rule07_allRanksGetTheSameBits);
    rules.put(8, this::rule08_everyRunGivesTheSameBits);
    rules.put(9, this::rule09_nanWins);
    rules.put(10, this::rule10_halvesRoundOnce);
    rules.put(11, this::rule11_averagesDivideLast);
    List<Integer> broken = new ArrayList<>();
    rules.forEach(
        (number, rule) -> {
          try {
            rule.run();
          } catch (AssertionError _) {
            broken.add(number);
          }
        });
    return broken;
  }
}
