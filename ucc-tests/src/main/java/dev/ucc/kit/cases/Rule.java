package dev.ucc.kit.cases;

/** The rules that one sweep checks together. */
public enum Rule {
  RESULTS,
  SOURCES,
  GUARDS,
  SERVED,
  SAME_ON_ALL_RANKS,
  REPEATABLE,
  NAN_WINS,
  HALVES,
  AVERAGE
}
