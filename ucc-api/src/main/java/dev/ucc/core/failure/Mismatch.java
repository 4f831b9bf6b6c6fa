package dev.ucc.core.failure;

/**
 * A difference between two members' calls.
 *
 * @param explained whether the cause shows the difference, or only that there is one
 */
public record Mismatch(Cause cause, boolean explained) {}
