package dev.ucc.bootstrap;

import dev.ucc.net.KeepAlive;
import java.util.List;

/**
 * What a rank and the store say to each other. Ranks are numbered in the world. What a team's
 * members tell each other stays opaque bytes to the store.
 */
@SuppressWarnings("ArrayRecordComponent") // Messages are passed on, never compared or changed.
public sealed interface Message {
  /** Joins the job with a card. Answered by {@link Joined} once all have, or {@link Refused}. */
  record Join(int rank, int size, byte[] card) implements Message {}

  /** Asks which ranks have not joined. Answered by {@link Absent}. */
  record Roll() implements Message {}

  /** Publishes a value under the sender's rank and a key. */
  record Put(String key, byte[] value) implements Message {}

  /** Asks for a rank's value. Answered by {@link Values} once it is there. */
  record Get(int request, int rank, String key) implements Message {}

  /**
   * Adds one of {@code size} values. Answered by {@link Values} once all are there. An unfinished
   * gather is dropped when all members have closed its team.
   */
  record Gather(int request, long team, String key, int size, int index, byte[] value)
      implements Message {
    public Gather {
      if (index < 0 || index >= size) {
        throw new IllegalArgumentException("index " + index + " is outside this gather of " + size);
      }
    }
  }

  /**
   * Offers the sender as a survivor of a team. Answered by {@link Values}, with one for each member
   * that is empty if it was left out, once all have offered themselves or gone, or one insists.
   */
  record Survive(int request, long team, List<Integer> members, boolean insist)
      implements Message {}

  /** Claims a key. Answered by {@link Values}, with one for the first claim and none for others. */
  record Claim(int request, String key) implements Message {}

  /** A note to the given rank or, when the store passes it on, from that rank. */
  record Tell(int rank, byte[] note) implements Message {}

  /** Has the store probe a team's members. An asker that does not insist may get no findings. */
  record Inquire(long team, List<Integer> members, boolean insist) implements Message {}

  /**
   * Where a member stands in a team of {@code size}.
   *
   * @param calls how many collectives it has made
   * @param digest of all those calls
   */
  record Report(long team, int size, Stage stage, long calls, long digest, byte[] standing)
      implements Message {}

  /** The occasion of a {@link Report}. */
  enum Stage {
    /** It answers a {@link Probe}. */
    OPEN,
    /** The member's JVM is shutting down with the team open. Shutdown hooks may still use it. */
    EXITING,
    /** The member starts nothing new, and waits for what it has posted. */
    CLOSING,
    /** The member has closed the team after all the calls that it meant to make. */
    CLOSED,
    /** The member has closed the team after it had failed. */
    FAILED
  }

  /**
   * Opens a connection that carries nothing more, so that the kernels at its ends can tell when the
   * other's host has gone. See {@link KeepAlive}.
   */
  record Watch(int rank, int limitSeconds) implements Message {}

  /** Proposes why a team failed. The store sends the first proposal to all as {@link Failed}. */
  record Fail(long team, List<Integer> members, byte[] cause) implements Message {}

  /**
   * Asks for all ranks' states, also without joining. Answered by {@link Values}, with one for
   * each.
   */
  record Inspect(int request, boolean stacks) implements Message {}

  /**
   * Asks where the ranks are, but for the silent ones. Answered by {@link Values}, with a report in
   * words, or for a warning with none if another rank has just been given the same.
   */
  record Explain(int request, boolean warning, List<Integer> silent) implements Message {}

  /** Asks a rank for its {@link State}. */
  record StateWanted(int serial, boolean stacks) implements Message {}

  /** What a rank is doing. */
  record State(int serial, byte[] state) implements Message {}

  /** A batch of spans for the job's timeline. Its sender need not have joined. */
  record Spans(byte[] batch) implements Message {}

  /** Asks for the store's time, also without joining. Answered by {@link Values}. */
  record Clock(int request) implements Message {}

  /** Says that the end of this connection is no death. */
  record Leave() implements Message {}

  /** The job's name and every rank's card. */
  record Joined(String jobId, List<byte[]> cards) implements Message {}

  /** The rank or size in a {@link Join} does not fit this job. */
  record Refused(String reason) implements Message {}

  /** The ranks that have not joined, and whether the store's holder has given up on them. */
  record Absent(List<Integer> ranks, boolean last) implements Message {}

  /** Answers a request. */
  record Values(int request, List<byte[]> values) implements Message {}

  /** A rank ended without leaving, or left before all had joined. */
  record Died(int rank, String how) implements Message {}

  /** Asks for a {@link Report}. */
  record Probe(long team) implements Message {}

  /**
   * Each member's latest standing, which is empty if it has given none. {@code silent} and {@code
   * left} index the members that did not answer in time, and those that have left the job.
   */
  record Findings(long team, List<byte[]> standings, List<Integer> silent, List<Integer> left)
      implements Message {}

  /** The first cause of a team's failure. */
  record Failed(long team, byte[] cause) implements Message {}

  /** Two members have ended a team with different calls. Both are told, if they are still there. */
  record Differed(long team, List<Integer> ranks, List<byte[]> standings) implements Message {}
}
