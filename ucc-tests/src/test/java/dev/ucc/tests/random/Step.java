package dev.ucc.tests.random;

/**
 * One step of a team's program. It holds what the members must agree on; each draws the rest for
 * itself, such as its memory and its way of calling.
 *
 * <p>No program can deadlock: all members take the steps in one order, and a rank waits only for
 * calls whose counterparts its peers make without waiting for any later step.
 */
sealed interface Step permits CollectiveStep, MessageSteps, TeamsStep, ConvenienceStep {
  /** Returns a number that no other step of the program has. */
  int number();

  /** Does one member's part. */
  void run(Member member);
}
