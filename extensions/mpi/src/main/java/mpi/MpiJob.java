package mpi;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** This JVM's part in the job, from {@code Init} to {@code Finalize}: MPI's static state. */
final class MpiJob {
  static final Intracomm WORLD = new Intracomm();
  static final Intracomm SELF = new Intracomm();

  private static volatile @Nullable MpiJob job;

  private final Context context;
  private final int threadLevel;
  private final Thread mainThread = Thread.currentThread();
  private final Set<CommTeam> teams = ConcurrentHashMap.newKeySet();
  private final JobAbort ending;
  private volatile boolean finalized;

  private MpiJob(Context context, int threadLevel) {
    this.context = context;
    this.threadLevel = threadLevel;
    ending = new JobAbort(context, teams);
  }

  /** Joins the job, and returns the level of thread support, which is the one asked for. */
  static synchronized int init(int required) throws MPIException {
    if (job != null) {
      throw new MPIException(MPI.ERR_OTHER, "Init: it was called before; a JVM calls it once");
    } else if (required < MPI.THREAD_SINGLE || required > MPI.THREAD_MULTIPLE) {
      throw new MPIException(
          MPI.ERR_ARG, "InitThread: the level is " + required + "; it must be one of MPI.THREAD_*");
    }
    try {
      // MPI programs expect calls to wait for as long as it takes, and small sends not to wait.
      Ucc.Builder builder =
          Ucc.builder().setDefault("UCC_TIMEOUT", "never").setDefault("UCC_SEND_AHEAD", "64m");
      MpiJob joined = new MpiJob(builder.build(), required);
      Team world = joined.context.world();
      WORLD.open(joined.watch(world), Errhandler.FATAL, "MPI_COMM_WORLD");
      SELF.open(joined.watch(world.subteam(world.rank())), Errhandler.FATAL, "MPI_COMM_SELF");
      joined.ending.catchUncaught();
      job = joined;
      return required;
    } catch (RuntimeException e) {
      throw Errors.describe("Init", e);
    }
  }

  /**
   * Delivers what was sent, and leaves. It meets nobody in a barrier, so a rank that still waits
   * for this one is told that it has left, and does not hang.
   */
  static synchronized void finish() throws MPIException {
    MpiJob running = running();
    List<PostedCall> owed = new ArrayList<>();
    running.teams.forEach(traffic -> owed.addAll(traffic.owed()));
    MPIException failure = null;
    for (PostedCall flight : owed) {
      try {
        flight.await("Finalize");
      } catch (MPIException e) {
        failure = failure == null ? e : failure;
      }
    }
    running.finalized = true;
    running.teams.forEach(CommTeam::forbid);
    running.ending.releaseUncaught();
    try {
      running.context.close();
    } catch (RuntimeException e) {
      failure = failure == null ? Errors.describe("Finalize", e) : failure;
    }
    if (failure != null) {
      throw failure;
    }
  }

  static boolean isInitialized() {
    return job != null;
  }

  static boolean isFinalized() {
    MpiJob known = job;
    return known != null && known.finalized;
  }

  static int threadLevel() throws MPIException {
    return running().threadLevel;
  }

  static boolean isThreadMain() throws MPIException {
    return running().mainThread.equals(Thread.currentThread());
  }

  static Context context() throws MPIException {
    return running().context;
  }

  static JobAbort ending() throws MPIException {
    return running().ending;
  }

  /** Throws unless this is between {@code Init} and {@code Finalize}. */
  static void check() throws MPIException {
    running();
  }

  /** Takes a new team into the job. */
  static CommTeam adopt(Team team) throws MPIException {
    return running().watch(team);
  }

  /** Closes the teams of freed communicators on which nothing is in flight. */
  static void closeFreed() throws MPIException {
    running().teams.removeIf(CommTeam::closeIfDone);
  }

  /**
   * Handles an error that belongs to no communicator. Older standards give it to the world's
   * handler and newer ones to that of {@code COMM_SELF}, so either may ask for an exception.
   */
  static MPIException raise(MPIException error) {
    return raise(error, WORLD.handler().isFatal() ? SELF.handler() : WORLD.handler());
  }

  /** Returns an error to throw, unless it ends the job. Outside a job, every error is thrown. */
  static MPIException raise(MPIException error, Errhandler handler) {
    MpiJob known = job;
    if (known != null && !known.finalized) {
      known.ending.consider(error, handler.isFatal());
    }
    return error;
  }

  private CommTeam watch(Team team) {
    CommTeam traffic = new CommTeam(team);
    teams.add(traffic);
    return traffic;
  }

  private static MpiJob running() throws MPIException {
    MpiJob known = job;
    if (known == null) {
      throw new MPIException(MPI.ERR_OTHER, "MPI is not initialized; call MPI.Init first");
    } else if (known.finalized) {
      throw new MPIException(MPI.ERR_OTHER, "MPI is finalized; no call may follow MPI.Finalize");
    }
    return known;
  }
}
