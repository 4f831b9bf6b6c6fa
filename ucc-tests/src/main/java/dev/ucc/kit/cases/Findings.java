package dev.ucc.kit.cases;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a sweep has checked and what it found wrong, by rule. Any thread may add to it. */
public final class Findings {
  private static final int SHOWN = 5;

  private final Set<Rule> checked = ConcurrentHashMap.newKeySet();
  private final Map<Rule, Integer> counts = new EnumMap<>(Rule.class);
  private final Map<Rule, String> examples = new EnumMap<>(Rule.class);
  private @Nullable AssertionError breakdown;
  private int cases;

  public void check(Rule rule, boolean holds, Supplier<String> violation) {
    checked.add(rule);
    if (!holds) {
      add(rule, violation);
    }
  }

  /** Notes a case that was rightly refused, and so gave no wrong value. */
  public void refused(Rule rule) {
    checked.add(rule);
  }

  private synchronized void add(Rule rule, Supplier<String> violation) {
    if (counts.merge(rule, 1, Integer::sum) <= SHOWN) {
      examples.merge(rule, "\n  " + violation.get(), String::concat);
    }
  }

  public synchronized void ran(int more) {
    cases += more;
  }

  public synchronized int cases() {
    return cases;
  }

  /** Records the first exception, after which no rule can pass. */
  public synchronized void brokeDown(String where, Throwable cause) {
    if (breakdown == null) {
      breakdown = new AssertionError("the sweep ended at " + where + ": " + cause, cause);
    }
  }

  public synchronized boolean hasBrokenDown() {
    return breakdown != null;
  }

  /** Asserts that the rule was tried, and always held. */
  public void assertHolds(Rule rule) {
    assertNone(rule);
    assertTrue(checked.contains(rule), "no case tried this rule");
  }

  public synchronized void assertNone(Rule rule) {
    if (counts.containsKey(rule)) {
      throw new AssertionError(
          counts.get(rule) + " violations in " + cases + " cases:" + examples.get(rule), breakdown);
    } else if (breakdown != null) {
      throw breakdown;
    }
  }
}
