package dev.ucc.core.progress;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A context's progress lock, and all waiting.
 *
 * <p>The first thread to wait becomes the driver. It keeps the lock and runs rounds for everybody,
 * and lends the lock to any thread that asks. Later waiters follow: they park until the driver has
 * reached their goal, or leaves. An idle driver spins, then yields, then sleeps.
 */
@SuppressWarnings("ThreadPriorityCheck") // Yielding only saves time; nothing depends on it.
public final class Engine {
  public static final long FOREVER = Long.MAX_VALUE;

  private static final int QUICK_POLLS = 32;
  private static final int ROUNDS_PER_FULL = 64;
  private static final int YIELDS_PER_FULL = 8;
  private static final long SLICE_NANOS = 50_000_000;

  private record Follower(Thread thread, Goal goal) {}

  private final ReentrantLock lock = new ReentrantLock(true);
  private final AtomicInteger contenders = new AtomicInteger();
  private final List<Follower> followers = new ArrayList<>();
  private final Work work;
  private final Patience patience;
  private final Background background;
  private volatile boolean signalled;
  private volatile @Nullable Thread sleeper;
  private boolean driven;
  private long waitedNanos;

  /** Creates an engine, whose thread {@link #start} starts. */
  public Engine(Work work, Cores cores, String threadName) {
    this.work = work;
    patience = new Patience(cores, System::nanoTime, Thread::yield);
    background = new Background(this, threadName);
  }

  public void start() {
    background.start();
  }

  /** Ends the background thread. Call without the lock. */
  public void stop() {
    background.stop();
  }

  /** Takes the lock. */
  public void enter() {
    if (!lock.tryLock()) {
      contenders.incrementAndGet();
      wakeSleeper();
      lock.lock();
      contenders.decrementAndGet();
    } else if (lock.getHoldCount() > 1) {
      lock.unlock();
      throw new IllegalStateException("an operator or a transport must not call a team");
    }
  }

  /** Releases the lock, and leaves what is unfinished to the background thread. */
  public void exit() {
    boolean unattended = false;
    try {
      if (!followers.isEmpty()) {
        wakeFollowers();
      }
      unattended = !driven && work.isPending();
    } finally {
      lock.unlock();
    }
    if (unattended) {
      background.request();
    }
  }

  /** Has a full round run soon. Any thread may call this, without the lock. */
  public void signal() {
    signalled = true;
    wakeSleeper();
    background.request();
  }

  /** Runs a full round if one was asked for, so that a new call sees the latest news. */
  public void catchUp() {
    if (signalled) {
      round(true);
    }
  }

  /** Runs a task on the background thread, outside the lock. */
  public void later(Runnable task) {
    background.execute(task);
  }

  /** Returns how often a blocking call should poll its own task before it waits in rounds. */
  public int quickPolls() {
    return driven ? 0 : Math.min(patience.spins(), QUICK_POLLS);
  }

  public long waitedNanos() {
    return waitedNanos;
  }

  /** Runs a round, and returns how many things it did. */
  public int round(boolean full) {
    if (full && signalled) {
      signalled = false;
    }
    int done = work.round(full);
    if (!followers.isEmpty()) {
      wakeFollowers();
    }
    return done;
  }

  /** Waits, with the lock held on entry and return, and returns whether the goal was reached. */
  public boolean await(Goal goal, long limitNanos) {
    if (goal.isReached()) {
      return true;
    }
    long startNanos = limitNanos == FOREVER ? 0 : System.nanoTime();
    if (driven && !follow(goal, startNanos, limitNanos)) {
      return goal.isReached();
    }
    driven = true;
    try {
      drive(goal, startNanos, limitNanos, false);
    } finally {
      driven = false;
    }
    return goal.isReached();
  }

  /** Waits while another thread drives, and returns whether this one must take over. */
  private boolean follow(Goal goal, long startNanos, long limitNanos) {
    long enteredNanos = System.nanoTime();
    long idleSince = enteredNanos;
    Follower me = new Follower(Thread.currentThread(), goal);
    followers.add(me);
    try {
      while (driven) {
        int done = goal.poke() + (goal.isConfined() ? round(false) : 0);
        if (Thread.currentThread().isInterrupted()) {
          goal.interrupted();
        }
        long now = System.nanoTime();
        long leftNanos = limitNanos == FOREVER ? FOREVER : limitNanos - (now - startNanos);
        if (goal.isReached() || leftNanos <= 0) {
          return false;
        }
        idleSince = done > 0 ? now : idleSince;
        lock.unlock();
        if (done == 0) {
          long nanos = goal.isConfined() ? Patience.parkNanos(now - idleSince) : SLICE_NANOS;
          LockSupport.parkNanos(this, Math.min(nanos, leftNanos));
        }
        enter();
      }
      return !goal.isReached();
    } finally {
      followers.remove(me);
      waitedNanos += System.nanoTime() - enteredNanos;
    }
  }

  private void drive(Goal goal, long givenStart, long limitNanos, boolean inBackground) {
    long startNanos = givenStart;
    long idleSince = 0;
    int idleRounds = 0;
    int spinLimit = inBackground ? 0 : patience.spins();
    boolean full = false;
    for (int rounds = 1; ; rounds++) {
      full |= signalled || rounds % ROUNDS_PER_FULL == 0 || goal.needsFullRounds();
      int done = round(full) + goal.poke();
      if (full && Thread.currentThread().isInterrupted()) {
        goal.interrupted();
      }
      if (goal.isReached()) {
        break;
      }
      idleRounds = done > 0 ? 0 : idleRounds + 1;
      boolean wasFull = full;
      full = false;
      if (wasFull || idleRounds > spinLimit) {
        long now = System.nanoTime();
        startNanos = startNanos == 0 ? now : startNanos;
        long leftNanos = limitNanos == FOREVER ? FOREVER : limitNanos - (now - startNanos);
        if (leftNanos <= 0) {
          break;
        }
        idleSince = idleRounds <= spinLimit + 1 ? now : idleSince;
        if (idleRounds > spinLimit) {
          long idleNanos = now - idleSince;
          boolean tired =
              idleNanos >= (inBackground ? Patience.MIN_PARK_NANOS : patience.awakeNanos(now));
          full = tired || idleRounds % YIELDS_PER_FULL == 0;
          if (tired && wasFull) {
            sleep(idleNanos, leftNanos);
          } else if (!tired && inBackground) {
            patience.pauseInBackground();
          } else if (!tired) {
            patience.pause(now);
          }
        }
      } else if (done == 0) {
        Thread.onSpinWait();
      }
      if (contenders.get() > 0 && !inBackground) {
        lend();
        idleRounds = Math.min(idleRounds, spinLimit + 1);
      }
    }
    if (startNanos != 0 && !inBackground) {
      waitedNanos += System.nanoTime() - startNanos;
    }
  }

  /** Lets the threads that want the lock go first. It is fair, so they do if they have queued. */
  private void lend() {
    lock.unlock();
    if (!lock.hasQueuedThreads()) {
      Thread.yield();
    }
    lock.lock();
  }

  private void sleep(long idleNanos, long leftNanos) {
    Thread me = Thread.currentThread();
    long parkNanos = Math.min(Patience.parkNanos(idleNanos), leftNanos);
    // Whoever sets one of the two conditions reads this field afterwards, in wakeSleeper.
    sleeper = me;
    try {
      if (!signalled
          && contenders.get() == 0
          && (me.isVirtual() || !work.sleep(Math.min(SLICE_NANOS, leftNanos), parkNanos))) {
        LockSupport.parkNanos(this, parkNanos);
      }
    } finally {
      sleeper = null;
    }
  }

  private void wakeSleeper() {
    Thread thread = sleeper;
    if (thread != null) {
      LockSupport.unpark(thread);
      work.wakeup();
    }
  }

  /** Wakes the followers whose goals are reached, and one more if nobody drives. */
  private void wakeFollowers() {
    for (int i = 0; i < followers.size(); i++) {
      Follower follower = followers.get(i);
      if ((i == 0 && !driven) || follower.goal().isReached()) {
        LockSupport.unpark(follower.thread());
      }
    }
  }

  /**
   * On the background thread: runs a full round, and goes on while work is pending and no other
   * thread wants to. If one has the lock, asks it for the round instead.
   *
   * @return whether to come back soon
   */
  boolean driveInBackground(Goal relieved) {
    if (!lock.tryLock()) {
      signalled = true;
      return false;
    }
    try {
      if (driven) {
        signalled = true;
        return false;
      }
      // A peer that is sending waits for room in its link, though nothing is pending here.
      boolean active = round(true) > 0;
      if (!relieved.isReached()) {
        drive(relieved, 0, FOREVER, true);
      }
      return active || work.isPending();
    } finally {
      lock.unlock();
    }
  }

  /** Returns whether the background thread has nothing to do, or should make way. */
  boolean needsNoBackground() {
    return contenders.get() > 0 || !followers.isEmpty() || !work.isPending();
  }
}
