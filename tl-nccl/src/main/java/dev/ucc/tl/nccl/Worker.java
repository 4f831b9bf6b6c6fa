package dev.ucc.tl.nccl;

import dev.ucc.spi.TlEnvironment;
import dev.ucc.spi.TlTeamEnvironment;
import dev.ucc.tl.nccl.driver.Captures;
import dev.ucc.tl.nccl.driver.Driver;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The platform thread that makes all of one communicator's NCCL calls, from loading the library to
 * the abort. NCCL keeps its groups by OS thread, and an abort is safe only while no other thread is
 * inside it. A thread is never reused, since a failed init leaves a group open on it.
 *
 * <p>It also polls the launches' events, so that a call is complete only if NCCL reports no error
 * after its event. The methods that are not private are for the holder of the progress lock.
 */
final class Worker {
  static final Duration ABORT_WAIT = Duration.ofSeconds(5);

  /** The time that the host's links get to name a failed peer, before NCCL's echo is reported. */
  private static final long ECHO_NANOS = 1_000_000_000L;

  /** No waiter sleeps this soon after a launch. */
  private static final long AWAKE_NANOS = 40_000;

  private record Failure(IOException cause, long reportAtNanos) {}

  private final TlEnvironment environment;
  private final int device;
  private final int rank;
  private final int size;
  private final Thread thread;
  private final Queue<Launch> submitted = new ConcurrentLinkedQueue<>();
  private volatile byte @Nullable [] ownId;
  private volatile byte @Nullable [] teamId;
  private volatile boolean made;
  private volatile boolean probing;
  private volatile boolean ready;
  private volatile @Nullable Failure failure;
  private volatile boolean closing;
  private volatile boolean aborting;
  private boolean waitedForAbort;

  /** Opens once no work of the communicator can touch a call's buffers any more. */
  private final CountDownLatch drained = new CountDownLatch(1);

  // The thread's own.
  private final Queue<Launch> running = new ArrayDeque<>();
  private final Backoff backoff = new Backoff();
  private @Nullable Communicator communicator;

  Worker(TlEnvironment environment, TlTeamEnvironment team, int device) {
    this.environment = environment;
    this.device = device;
    rank = team.rank();
    size = team.size();
    String library = environment.settings().get(NcclTransport.LIBRARY);
    thread =
        Thread.ofPlatform()
            .daemon()
            .name("ucc-nccl-" + environment.rank() + "-" + Long.toHexString(team.id()))
            .unstarted(() -> run(library));
  }

  void start() {
    thread.start();
  }

  /** Returns null until NCCL is loaded, and then rank 0's unique id, or nothing on other ranks. */
  byte @Nullable [] ownId() {
    return ownId;
  }

  /** Lets it make the communicator. */
  void make(byte[] id) {
    teamId = id;
    LockSupport.unpark(thread);
  }

  boolean isMade() {
    return made;
  }

  /** Lets it try the communicator, after which it is ready. */
  void probe() {
    probing = true;
    LockSupport.unpark(thread);
  }

  boolean isReady() {
    return ready;
  }

  void submit(Launch launch) {
    submitted.add(launch);
    LockSupport.unpark(thread);
  }

  boolean hasFailed() {
    return failure != null;
  }

  /** Throws what has ended the communicator. */
  void checkHealth() throws IOException {
    Failure failed = failure;
    if (failed != null && System.nanoTime() - failed.reportAtNanos() >= 0) {
      throw new IOException(failed.cause().getMessage(), failed.cause());
    }
  }

  /** Starts a clean end. No launch is left. */
  void finish() {
    closing = true;
    LockSupport.unpark(thread);
  }

  void abort() {
    aborting = true;
    LockSupport.unpark(thread);
  }

  /** Aborts, and waits once, up to a deadline, until the device has left the buffers. */
  void abortAndWait(long deadlineNanos) {
    abort();
    if (!waitedForAbort) {
      waitedForAbort = true;
      if (!await(nanos -> drained.await(nanos, TimeUnit.NANOSECONDS), deadlineNanos)) {
        Warnings.warn(
            "NCCL's work on device %d has not stopped %d s after its abort, perhaps behind a stream's earlier work; it may still touch its buffers"
                .formatted(device, ABORT_WAIT.toSeconds()));
      }
    }
  }

  boolean hasEnded() {
    return !thread.isAlive();
  }

  /** Returns whether the thread has ended by a deadline. */
  boolean awaitEnd(long deadlineNanos) {
    return await(nanos -> thread.join(Duration.ofNanos(nanos)), deadlineNanos);
  }

  private interface Wait {
    boolean upTo(long nanos) throws InterruptedException;
  }

  /** An interrupt does not cut the wait short. */
  private static boolean await(Wait wait, long deadlineNanos) {
    boolean interrupted = false;
    try {
      while (true) {
        try {
          return wait.upTo(deadlineNanos - System.nanoTime());
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Throws, on the worker's thread, if it is to abort. */
  void checkWanted() throws IOException {
    if (aborting) {
      throw new IOException("the NCCL communicator was aborted");
    }
  }

  private void run(String library) {
    try {
      FaultHandlers handlers = FaultHandlers.original();
      NcclVariables.prepare(environment.listenPolicy());
      Nccl nccl = new Nccl(library);
      long context = Driver.retainPrimary(device);
      try (Driver.Scope _ = Driver.enter(context)) {
        Captures.relaxThread();
        runOnDevice(nccl);
      } finally {
        handlers.restore();
        Driver.releasePrimary(device);
      }
    } catch (Throwable e) {
      fail(e);
    } finally {
      drained.countDown();
    }
  }

  private void runOnDevice(Nccl nccl) throws IOException {
    Communicator own = new Communicator(nccl, this::pause);
    communicator = own;
    try {
      ownId = rank == 0 ? nccl.uniqueId() : new byte[0];
      endPhase(() -> teamId != null);
      own.init(Objects.requireNonNull(teamId), rank, size);
      made = true;
      endPhase(() -> probing);
      if (size > 1) {
        own.probe();
      }
      ready = true;
      endPhase(() -> true);
      serve(own);
      drained.countDown();
      own.finish();
    } catch (Throwable e) {
      fail(e); // Before the abort, which may take long.
    } finally {
      own.release(drained::countDown);
    }
  }

  /** Reports the end of a phase of init, and waits until the next may begin. */
  private void endPhase(BooleanSupplier mayGoOn) throws IOException {
    FaultHandlers.original().restore();
    environment.wakeup();
    while (!mayGoOn.getAsBoolean()) {
      checkWanted();
      LockSupport.park(this);
    }
    backoff.reset();
  }

  private void serve(Communicator nccl) throws IOException {
    while (!closing) {
      checkWanted();
      Launch launch = submitted.peek();
      if (launch != null && launch.hasTurn()) {
        submitted.remove();
        backoff.reset();
        launch.enqueue(nccl);
        running.add(launch);
        announce(launch);
        reap(nccl);
      } else if (launch == null && running.isEmpty() && backoff.isSleepy()) {
        LockSupport.park(this);
      } else {
        pause();
      }
    }
    checkWanted();
  }

  /** Runs between polls. Earlier calls complete here even while a later one waits for a peer. */
  private void pause() throws IOException {
    checkWanted();
    if (!ready) {
      FaultHandlers.original().restore(); // NCCL loads its plugins on a thread of its own.
    } else if (communicator != null && reap(communicator)) {
      return;
    }
    backoff.pause();
  }

  /** Completes the launches that the device is past, and returns whether there were any. */
  private boolean reap(Communicator nccl) throws IOException {
    boolean any = false;
    for (Launch oldest; (oldest = running.peek()) != null; any = true) {
      boolean hasRun = oldest.hasRun();
      nccl.checkState();
      if (!hasRun) {
        break;
      }
      running.remove().markComplete();
      announce(oldest);
      backoff.reset();
    }
    return any;
  }

  /** A wake-up makes the core poll every link, which a waiter that still spins is spared. */
  private void announce(Launch launch) {
    if (launch.ageNanos() >= AWAKE_NANOS) {
      environment.wakeup();
    }
  }

  private void fail(Throwable e) {
    if (failure == null) {
      boolean echo = ready && e instanceof NcclException error && error.mayBeEcho();
      failure =
          new Failure(
              e instanceof IOException cause ? cause : new IOException(e.toString(), e),
              System.nanoTime() + (echo ? ECHO_NANOS : 0));
      environment.wakeup();
    }
  }
}
