package dev.ucc.core.progress;

/** How a rank's cores relate to those of the other ranks on its machine. */
public enum Cores {
  /** No other rank may run on them. */
  OWN,

  /** Other ranks may, but there are enough for all. */
  SHARED,

  /** Ranks outnumber them. */
  CROWDED
}
