package dev.ucc.managed.protocol;

/**
 * What a member tells the lighthouse about itself and its job.
 *
 * @param expectedMembers how many a job's first quorum waits for, up to the join timeout, or 0
 * @param timeoutNanos the limit on each of its waits
 * @param hasCheckpoints whether it has a folder of checkpoints, which it can read again
 * @param damagedStep the step of the newest checkpoint that it had to pass over, or -1
 * @param process the same for all members that one JVM makes
 */
public record MemberSettings(
    int expectedMembers,
    int minReplicas,
    long timeoutNanos,
    boolean hasCheckpoints,
    long damagedStep,
    long process) {}
