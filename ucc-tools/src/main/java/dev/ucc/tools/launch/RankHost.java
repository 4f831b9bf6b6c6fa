package dev.ucc.tools.launch;

import dev.ucc.tools.output.RankOutput;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A job's processes and files on one host. It does as it is told, and leaves to the {@link
 * Supervisor} what an exit means. Call it from one thread.
 */
interface RankHost {
  /**
   * Starts a rank.
   *
   * @param bootstrap the variables by which it joins its job
   * @param onExit called on another thread
   */
  void start(
      int rank,
      int localRank,
      Map<String, String> bootstrap,
      RankOutput output,
      Consumer<Exit> onExit)
      throws IOException;

  /** Ends what a dead rank has left running, which may hold ports or devices that it needs. */
  void endChildren(int rank) throws InterruptedException;

  /** Ends all ranks and their children, with the job's grace, before any later start. */
  void endRanks() throws InterruptedException;

  /** Sends USR1 to the ranks. Any thread may call it. */
  void warn();

  /** Starts to end the ranks and their children, with no grace. Any thread may call it. */
  void kill();

  /** Removes the job's files. Unless the job succeeded, first ends its ranks and their children. */
  void end(boolean succeeded) throws InterruptedException;
}
