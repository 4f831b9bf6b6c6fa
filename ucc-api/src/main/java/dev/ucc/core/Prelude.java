package dev.ucc.core;

/** What a call does once it has its number, before any data moves. */
interface Prelude {
  /** Takes a step that does not block, and returns whether the prelude is over. */
  boolean step();

  /** Returns whether the call ends with its prelude, and so needs no transport. */
  default boolean isWholeCall() {
    return false;
  }
}
