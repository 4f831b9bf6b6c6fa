package dev.ucc.kit;

import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.kit.cases.BufferUse;
import dev.ucc.kit.cases.Case;
import dev.ucc.kit.cases.CaseGenerator;
import dev.ucc.kit.cases.Datasets;
import dev.ucc.kit.cases.Findings;
import dev.ucc.kit.cases.Rule;
import dev.ucc.spi.Promise;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;

/** Runs every collective on every algorithm and team of a subject, and collects what is wrong. */
final class Sweep {
  private final Subject subject;
  private final Datasets samples;
  private final Findings findings = new Findings();

  private Sweep(Subject subject) {
    this.subject = subject;
    int ranks = subject.placements().stream().mapToInt(List::size).max().orElseThrow();
    samples = new Datasets(ranks, subject.promises());
  }

  static Findings run(Subject subject, int minimumCases) {
    Sweep sweep = new Sweep(subject);
    List<ForcedAlgorithm> forcings = subject.forcings();
    int breadth = 0;
    for (ForcedAlgorithm forcing : forcings) {
      for (BufferUse form : forcing.forms()) {
        breadth += CaseGenerator.breadth(sweep.samples, form);
      }
    }
    for (ForcedAlgorithm forcing : forcings) {
      if (!sweep.findings.hasBrokenDown()) {
        sweep.run(forcing, Math.max(1, (double) minimumCases / breadth));
      }
    }
    return sweep.findings;
  }

  private void run(ForcedAlgorithm forcing, double rounds) {
    boolean dividesLast = subject.promises().contains(Promise.AVERAGE_DIVIDES_LAST);
    List<Case> cases = new ArrayList<>();
    for (BufferUse form : forcing.forms()) {
      long seed = Objects.hash(form.name(), forcing.hosts(), forcing.index());
      cases.addAll(
          new CaseGenerator(samples, dividesLast, form, forcing.size(), seed).deal(rounds));
    }
    // One collective after another would never show what a call leaves behind for the next.
    Collections.shuffle(cases, new Random(forcing.size()));
    List<Case> rounding =
        cases.stream().filter(call -> call.data().rule == Rule.REPEATABLE).toList();
    try {
      List<Map<Case, Long>> first = play(forcing, cases, 0);
      findings.ran(cases.size());
      List<Map<Case, Long>> second = rounding.isEmpty() ? first : play(forcing, rounding, 1);
      for (Case call : rounding) {
        compare(forcing, call, digests(first, call), digests(second, call));
      }
    } catch (RuntimeException e) {
      findings.brokeDown("a job on hosts " + forcing.hosts(), e);
    }
  }

  private static List<Long> digests(List<Map<Case, Long>> byRank, Case call) {
    return byRank.stream().map(digests -> digests.getOrDefault(call, 0L)).toList();
  }

  private void compare(ForcedAlgorithm forcing, Case call, List<Long> first, List<Long> second) {
    String what = forcing.describe(call.form()) + ": " + call + ": the ranks' checksums ";
    if (call.form() == BufferUse.ALLREDUCE) {
      findings.check(
          Rule.SAME_ON_ALL_RANKS, Set.copyOf(first).size() == 1, () -> what + "are " + first);
    }
    findings.check(
        Rule.REPEATABLE, first.equals(second), () -> what + "were " + first + ", then " + second);
  }

  /** Runs cases in a new job, and returns each rank's digests of the inexact results. */
  private List<Map<Case, Long>> play(ForcedAlgorithm forcing, List<Case> cases, int variant) {
    return forcing.job().callLocal(forcing.size(), team -> play(forcing, cases, variant, team));
  }

  private Map<Case, Long> play(ForcedAlgorithm forcing, List<Case> cases, int variant, Team team) {
    Map<Case, Long> digests = new HashMap<>();
    try (CaseRunner player = new CaseRunner(team, subject.memory(), findings, forcing::describe)) {
      for (int i = 0; i < cases.size(); i++) {
        Case call = cases.get(i);
        boolean accepted = forcing.accepts(call);
        boolean watches = i % team.size() == team.rank();
        Map<String, Long> before = watches ? calls(team) : Map.of();
        try {
          long digest = player.play(call, variant, !accepted);
          if (!call.data().exact) {
            digests.put(call, digest);
          }
        } catch (RuntimeException e) {
          if (accepted || subject.hasFallback() || !isRefusal(e)) {
            findings.brokeDown(forcing.describe(call.form()) + ": " + call, e);
            throw e;
          }
          findings.refused(call.data().rule);
        }
        if (watches) {
          checkServed(forcing, call, before, calls(team));
        }
      }
    }
    return digests;
  }

  private static boolean isRefusal(RuntimeException e) {
    return e instanceof UccException
        && String.valueOf(e.getMessage()).contains("no transport can serve");
  }

  private static Map<String, Long> calls(Team team) {
    return team.context().statistics().callsByAlgorithm();
  }

  private void checkServed(
      ForcedAlgorithm forcing, Case call, Map<String, Long> before, Map<String, Long> after) {
    List<String> servers =
        after.keySet().stream()
            .filter(key -> !Objects.equals(after.get(key), before.get(key)))
            .toList();
    findings.check(
        Rule.SERVED,
        servers.isEmpty()
            ? !forcing.accepts(call)
            : servers.size() == 1 && forcing.mayServe(call, servers.getFirst()),
        () -> forcing.describe(call.form()) + ": " + call + ": it was served by " + servers);
  }
}
