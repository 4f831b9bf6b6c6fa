package dev.ucc.kit;

/** The rules that one sweep checks together. */
enum Rule {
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
