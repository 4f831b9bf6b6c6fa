package dev.ucc.tests.training;

/** Where in a member's work a fault strikes. */
enum Point {
  QUORUM,
  ALLREDUCE,
  COMMIT,
  /** While a donor writes its state. */
  SAVE,
  /** While a healing member reads it. */
  LOAD,
  /** While a member saves its state for a checkpoint. */
  CHECKPOINT
}
