package dev.ucc.core.collective;

/** What a call does once it has its number, before any data moves. */
public interface Prelude {
  /**
   * Takes a step that does not block, and returns whether the prelude is over.
   *
   * @param signature word 0 of the call's signature, which covers all earlier calls
   */
  boolean step(long signature);

  /** Returns whether the call ends with its prelude, and so needs no transport. */
  default boolean isWholeCall() {
    return false;
  }
}
