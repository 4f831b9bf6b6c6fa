package dev.ucc;

import java.util.List;

/** One rank's membership of a job. Any thread may use it, and a JVM may hold many. */
public interface Context extends AutoCloseable {
  /** Returns the team of all ranks. */
  Team world();

  /** Returns this rank's place among those on its host, from 0. */
  int localRank();

  /** Returns the number of ranks on this host. */
  int localSize();

  /** Returns the counts of connections, bytes, calls and time waited. */
  Statistics statistics();

  /**
   * Returns the names of the algorithms that a {@code TUNE} setting can choose from.
   *
   * @param transport a transport's name, or {@code hier}
   */
  List<String> algorithms(String transport, CollectiveKind kind);

  /**
   * {@linkplain Team#close Closes} every team, and leaves the job. It waits until what was sent has
   * arrived. A rank that exits without this counts as dead. Closing again does nothing.
   *
   * @throws CollectiveMismatchException if the members of a team have made different calls
   * @throws UccException if posted work fails, or delivery times out. The context is closed all the
   *     same.
   */
  @Override
  void close();
}
