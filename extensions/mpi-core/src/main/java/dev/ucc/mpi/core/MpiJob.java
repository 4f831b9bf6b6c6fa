package dev.ucc.mpi.core;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This JVM's part in the job, from {@code Init} to {@code Finalize}: MPI's static state. */
public final class MpiJob {

  public static final double TICK_SECONDS = 1e-9;
  private static final long START_NANOS = System.nanoTime();

  private static volatile @Nullable MpiJob job;

  private final Context context;
  private final MpiCommunicator<?> world;
  private final MpiCommunicator<?> self;
  private final int threadLevel;
  private final Thread mainThread = Thread.currentThread();
  private final Set<CommTeam> teams = ConcurrentHashMap.newKeySet();
  private final JobAbort ending;
  private volatile boolean finalized;

  private MpiJob(
      Context context, MpiCommunicator<?> world, MpiCommunicator<?> self, int threadLevel) {
    this.world = world;
    this.self = self;
    this.context = context;
    this.threadLevel = threadLevel;
    ending = new JobAbort(context, teams);
  }

  /**
   * Joins the job, and opens an API's two communicators. The level of thread support is only kept.
   */
  public static synchronized void init(
      MpiCommunicator<?> world, MpiCommunicator<?> self, int level) {
    if (job != null) {
      throw new MpiError(MpiError.ERR_OTHER, "Init: it was called before; a JVM calls it once");
    }
    try {
      // MPI programs expect calls to wait for as long as it takes, and small sends not to wait.
      Ucc.Builder builder =
          Ucc.builder().setDefault("UCC_TIMEOUT", "never").setDefault("UCC_SEND_AHEAD", "64m");
      MpiJob joined = new MpiJob(builder.build(), world, self, level);
      Team all = joined.context.world();
      world.open(joined.watch(all));
      self.open(joined.watch(all.subteam(all.rank())));
      joined.ending.begin();
      job = joined;
    } catch (RuntimeException e) {
      throw Errors.describe("Init", e);
    }
  }

  /**
   * Delivers what was sent, and leaves. It meets nobody in a barrier, so a rank that still waits
   * for this one is told that it has left, and does not hang.
   */
  public static synchronized void finish() {
    MpiJob running = running();
    List<PostedCall> owed = new ArrayList<>();
    running.teams.forEach(traffic -> owed.addAll(traffic.owed()));
    MpiError failure = null;
    for (PostedCall flight : owed) {
      try {
        flight.await("Finalize");
      } catch (MpiError e) {
        failure = failure == null ? e : failure;
      }
    }
    running.finalized = true;
    running.teams.forEach(CommTeam::forbid);
    running.ending.release();
    try {
      running.context.close();
    } catch (RuntimeException e) {
      failure = failure == null ? Errors.describe("Finalize", e) : failure;
    }
    if (failure != null) {
      throw failure;
    }
  }

  public static boolean isInitialized() {
    return job != null;
  }

  public static boolean isFinalized() {
    MpiJob known = job;
    return known != null && known.finalized;
  }

  public static int threadLevel() {
    return running().threadLevel;
  }

  public static boolean isThreadMain() {
    return running().mainThread.equals(Thread.currentThread());
  }

  public static Context context() {
    return running().context;
  }

  /** Ends all ranks, with the code as their exit status. It does not return. */
  public static void abort(int code) {
    running().ending.abort(code);
  }

  /** Waits until the buffered sends have left this rank. */
  public static void awaitBuffered(String call) {
    for (CommTeam traffic : running().teams) {
      traffic.owed().stream().filter(PostedCall::isBuffered).forEach(flight -> flight.await(call));
    }
  }

  /** Returns the seconds since a fixed moment, which differs between processes. */
  public static double seconds() {
    return (System.nanoTime() - START_NANOS) * TICK_SECONDS;
  }

  public static String hostName() {
    Path kernel = Path.of("/proc/sys/kernel/hostname"); // It needs no name server.
    try {
      return Files.isReadable(kernel)
          ? Files.readString(kernel).strip()
          : InetAddress.getLocalHost().getHostName();
    } catch (IOException e) {
      throw new MpiError(MpiError.ERR_OTHER, "cannot tell this host's name: " + e, e);
    }
  }

  /** Throws unless this is between {@code Init} and {@code Finalize}. */
  public static void check() {
    running();
  }

  /** Takes a new team into the job. */
  static CommTeam adopt(Team team) {
    return running().watch(team);
  }

  /** Frees a communicator, and closes the teams of freed ones on which nothing is in flight. */
  static void release(MpiCommunicator<?> comm, CommTeam traffic) {
    MpiJob running = running();
    if (comm.equals(running.world) || comm.equals(running.self)) {
      throw new MpiError(MpiError.ERR_COMM, "COMM_WORLD and COMM_SELF last until Finalize");
    }
    traffic.forbid();
    running.teams.removeIf(CommTeam::closeIfDone);
  }

  /**
   * Handles an error that belongs to no communicator. Older standards give it to the world's
   * handler and newer ones to that of {@code COMM_SELF}, so either may ask for an exception.
   */
  public static MpiError raise(MpiError error) {
    MpiJob known = job;
    return raise(error, known != null && known.world.fatal && known.self.fatal);
  }

  /** Returns an error to throw, unless it ends the job. Outside a job, every error is thrown. */
  static MpiError raise(MpiError error, boolean fatal) {
    MpiJob known = job;
    if (known != null && !known.finalized) {
      known.ending.consider(error, fatal);
    }
    return error;
  }

  private CommTeam watch(Team team) {
    CommTeam traffic = new CommTeam(team);
    teams.add(traffic);
    return traffic;
  }

  private static MpiJob running() {
    MpiJob known = job;
    if (known == null) {
      throw new MpiError(MpiError.ERR_OTHER, "MPI is not initialized; call MPI.Init first");
    } else if (known.finalized) {
      throw new MpiError(MpiError.ERR_OTHER, "MPI is finalized; no call may follow MPI.Finalize");
    }
    return known;
  }
}
