package dev.ucc.managed.protocol;

/**
 * The outcome of a step.
 *
 * @param reason why it did not commit; empty if it did
 */
public record Decision(boolean committed, String reason) {}
