package dev.ucc.core.progress;

import dev.ucc.jit.NotInlined;
import dev.ucc.monitor.SpanRecorder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A context's progress lock, and all waiting.
 *
 * <p>A waiter first polls only the place that it waits for. If that takes more than a moment it
 * becomes the driver: it also runs rounds, which serve everybody, and lends the lock to any thread
 * that asks. An idle driver spins, then yields, then sleeps. Later waiters follow: they park until
 * their goal is reached or the driver leaves. With no driver, the background thread runs the
 * rounds.
 *
 * <p>No thread parks with the lock. A virtual thread may not get a carrier again for a long time,
 * so it drives only while it spins, and then follows.
 *
 * <p>Whatever a poll or a round throws fails the whole context, since its state is then unknown.
 */
public final class Engine {
  public static final long FOREVER = Long.MAX_VALUE;

  private static final int REACHED = -1;
  private static final int QUICK_POLLS = 64;
  private static final int POLLS_PER_TRANSPORT_POLL = 16;

  /** How often a waiter runs a round when nothing but its own goal is pending. */
  private static final long ROUND_NANOS = 500_000;

  private static final long VIRTUAL_SPIN_NANOS = 50_000;
  private static final long SLEEP_NANOS = 50_000_000;
  private static final long FOLLOW_NANOS = 1_000_000_000;

  private final ProgressLock lock = new ProgressLock(this::wakeSleeper);
  private final List<Task> tasks = new ArrayList<>();
  private final SequencedSet<Thread> platformFollowers = new LinkedHashSet<>();
  private final IdleStrategy idle;
  private final FutureCompleter futures;
  private final BackgroundThread background;
  private volatile @Nullable RoundWork work;
  private volatile boolean signalled;
  private volatile @Nullable Thread sleeper;
  private volatile @Nullable Throwable fault;
  private boolean faultReported;
  private boolean driven;
  private int pending;
  private long waitedNanos;
  private @Nullable SpanRecorder recorder;

  // The driver's state between two turns.
  private int lastDone;
  private int idlePolls;
  private long idleSince;
  private long roundAt;

  /** What a driver does after a turn. */
  private enum Turn {
    AGAIN,
    OVER,
    FOLLOW
  }

  /** Takes the rank that the threads' names end with. */
  public Engine(Cores cores, int rank) {
    idle = new IdleStrategy(cores, System::nanoTime, Thread::yield);
    futures = new FutureCompleter("ucc-futures-" + rank);
    background = new BackgroundThread("ucc-progress-" + rank, this::turnInBackground);
  }

  /** Starts the rounds and the background thread. */
  public void start(RoundWork contextWork) {
    work = contextWork;
    background.start();
  }

  /** Ends the rounds, so that the transports can be closed. */
  public void stopRounds() {
    work = null;
  }

  /** Ends the background thread. Call without the lock. */
  public void stopBackground() {
    background.stop();
  }

  /** Completes the futures that are left, and ends their threads. Call without the lock. */
  public void completeLastFutures() {
    futures.stop();
  }

  /** Takes the lock. */
  public void enter() {
    if (!lock.tryLock()) {
      lock.lock();
    }
  }

  /** Takes the lock if that is possible in about so long, and returns whether it has. */
  public boolean tryEnter(long limitNanos) {
    return lock.lock(limitNanos);
  }

  /** Has the waits that last more than a moment recorded. */
  public void record(SpanRecorder spans) {
    recorder = spans;
  }

  /** Returns what takes the context's spans, if they are wanted. */
  public @Nullable SpanRecorder recorder() {
    return recorder;
  }

  /** Releases the lock, and leaves what is pending to the background thread. */
  public void exit() {
    boolean unattended = pending != 0 && !driven;
    lock.unlock();
    if (unattended) {
      background.request();
    }
  }

  /** Has the news taken soon. Any thread may call this, without the lock. */
  public void signal() {
    signalled = true;
    wakeSleeper();
    background.request();
  }

  /** Runs a round if one was asked for, so that a new call sees the latest news. */
  public void catchUp() {
    if (signalled) {
      round();
    }
  }

  /** Counts things, such as operations, that need rounds even if nobody waits for them. */
  public void addPending(int count) {
    pending += count;
  }

  /** Has the rounds step a task until it is idle. */
  public void schedule(Task task) {
    if (!task.scheduled) {
      tasks.add(task);
      task.scheduled = true;
    }
  }

  /**
   * Fails the context, at the next round. This allocates nothing. Any thread may call it, without
   * the lock.
   */
  public void fail(Throwable cause) {
    if (fault == null) {
      fault = cause;
    }
    signalled = true;
    background.request();
  }

  /** Returns what has failed the context, if anything has. */
  public @Nullable Throwable fault() {
    return fault;
  }

  /** Returns whether a waiting thread runs the rounds. */
  boolean isDriven() {
    return driven;
  }

  public long waitedNanos() {
    return waitedNanos;
  }

  /** Advances all that this thread may touch, and returns how many things it did. */
  @NotInlined
  public int round() {
    RoundWork context = work;
    int done = 0;
    if (context != null && fault == null) {
      try {
        if (signalled) {
          signalled = false;
          done += context.takeNews();
        }
        done += context.pollTransports() + context.pollLinks();
        done += tasks.isEmpty() ? 0 : stepTasks();
      } catch (Throwable e) {
        fail(e);
      }
    }
    Throwable cause = fault;
    if (context != null && cause != null && !faultReported) {
      signalled = true; // If this throws, the next call must try again before it starts anything.
      context.failAll(cause);
      faultReported = true;
    }
    return done;
  }

  @NotInlined
  private int stepTasks() {
    int done = 0;
    for (int i = tasks.size() - 1; i != -1; i--) {
      Task task = tasks.get(i);
      done += task.step();
      if (!task.isBusy()) {
        task.scheduled = false;
        tasks.set(i, tasks.getLast());
        tasks.removeLast();
      }
    }
    return done;
  }

  /** Waits, with the lock held on entry and return, and returns whether the goal was reached. */
  @NotInlined
  public boolean await(Goal goal, long limitNanos) {
    int polls = driven || idle.spins() == 0 ? 1 : QUICK_POLLS;
    for (int done; (done = poll(goal)) != REACHED; Thread.onSpinWait()) {
      if (--polls == 0) {
        return awaitInRounds(goal, limitNanos, done);
      }
    }
    return true;
  }

  /** Polls a goal once, and returns {@link #REACHED} or how many things that did. */
  @NotInlined
  int poll(Goal goal) {
    try {
      int done = goal.isReached() ? 0 : goal.poll();
      return goal.isReached() ? REACHED : done;
    } catch (Throwable e) {
      fail(e);
      return 0;
    }
  }

  @NotInlined
  private boolean awaitInRounds(Goal goal, long limitNanos, int done) {
    long startNanos = System.nanoTime();
    try {
      boolean over = !driven && drive(goal, startNanos, limitNanos, done);
      while (!over) {
        over = follow(goal, startNanos, limitNanos) || drive(goal, startNanos, limitNanos, 1);
      }
    } finally {
      if (!platformFollowers.isEmpty() && !driven) {
        LockSupport.unpark(platformFollowers.getFirst());
      }
      waited(startNanos);
    }
    return goal.isReached();
  }

  private void waited(long startNanos) {
    long endNanos = System.nanoTime();
    waitedNanos += endNanos - startNanos;
    if (recorder != null) {
      recorder.addWait(startNanos, endNanos);
    }
  }

  /** Returns whether the wait is over, or false if a virtual thread must follow from now on. */
  private boolean drive(Goal goal, long startNanos, long limitNanos, int doneBefore) {
    lastDone = doneBefore;
    idlePolls = 0;
    idleSince = startNanos;
    roundAt = startNanos;
    driven = true;
    try {
      Turn turn;
      do {
        turn = turn(goal, startNanos, limitNanos);
      } while (turn == Turn.AGAIN);
      return turn == Turn.OVER;
    } finally {
      driven = false;
    }
  }

  /** Pauses if the last turn did nothing, polls the goal, and serves others if that is due. */
  @NotInlined
  private Turn turn(Goal goal, long startNanos, long limitNanos) {
    long now = System.nanoTime();
    long leftNanos = limitNanos - (now - startNanos);
    if (lastDone > 0) {
      idlePolls = 0;
      idleSince = now;
    } else if (leftNanos > 0 && !pause(goal, now, leftNanos)) {
      return Turn.FOLLOW;
    }
    lastDone = poll(goal);
    if (lastDone == REACHED) {
      return Turn.OVER;
    }
    serveOthers(goal, now);
    if (leftNanos <= 0) {
      return Turn.OVER;
    }
    return lock.isWanted() ? lend(now) : Turn.AGAIN;
  }

  /** Spins, yields or sleeps. Returns false if a virtual thread has spun for long enough. */
  @NotInlined
  private boolean pause(Goal goal, long now, long leftNanos) {
    idlePolls++;
    if (Thread.currentThread().isVirtual()) {
      Thread.onSpinWait();
      return now - idleSince <= VIRTUAL_SPIN_NANOS;
    } else if (idlePolls <= idle.spins()) {
      Thread.onSpinWait();
    } else if (now - idleSince < idle.awakeNanos(now)) {
      idle.pause(now);
    } else {
      rest(goal, now - idleSince, leftNanos);
    }
    return true;
  }

  @NotInlined
  private void serveOthers(Goal goal, long now) {
    if (now - roundAt >= ROUND_NANOS) {
      int served = attend(goal);
      roundAt = served > 0 && lastDone == 0 ? roundAt : now;
      lastDone += served;
    } else if (signalled || pending > 1 || goal.needsRounds()) {
      lastDone += round();
    } else if (idlePolls % POLLS_PER_TRANSPORT_POLL == POLLS_PER_TRANSPORT_POLL - 1) {
      lastDone += pollTransports();
    }
  }

  private Turn lend(long now) {
    if (Thread.currentThread().isVirtual()) {
      return Turn.FOLLOW;
    }
    lock.lend();
    idleSince = Math.max(idleSince - now, -IdleStrategy.YIELDING_NANOS) + now;
    return Turn.AGAIN;
  }

  /** Does what a long wait needs now and then, and returns how many things a round did. */
  @NotInlined
  private int attend(Goal goal) {
    goal.prolonged();
    if (Thread.currentThread().isInterrupted()) {
      goal.interrupted();
    }
    return round();
  }

  private int pollTransports() {
    try {
      return work == null || fault != null ? 0 : work.pollTransports();
    } catch (Throwable e) {
      fail(e);
      return 0;
    }
  }

  /** Sleeps, unless a last round finds work. */
  @NotInlined
  private void rest(Goal goal, long idleNanos, long leftNanos) {
    if (attend(goal) > 0 || poll(goal) != 0) {
      idleSince = System.nanoTime();
      return;
    }
    Thread me = Thread.currentThread();
    long parkNanos = Math.min(IdleStrategy.parkNanos(idleNanos), leftNanos);
    if (!sleepInTransport(Math.min(SLEEP_NANOS, leftNanos), parkNanos)) {
      sleeper = me;
      lock.release();
      if (!signalled || faultReported) {
        LockSupport.parkNanos(this, parkNanos);
      }
      sleeper = null;
      enter();
    }
  }

  /** Returns false if no transport can sleep. Any thread that wants the lock ends the sleep. */
  private boolean sleepInTransport(long aloneNanos, long sharedNanos) {
    RoundWork context = work;
    if (context == null || fault != null) {
      return false;
    }
    Thread parked = sleeper;
    // Whoever sets one of the two conditions reads this field afterwards, in wakeSleeper.
    sleeper = Thread.currentThread();
    try {
      return signalled || lock.isWanted() || context.sleep(aloneNanos, sharedNanos);
    } catch (Throwable e) {
      fail(e);
      return true;
    } finally {
      sleeper = parked;
    }
  }

  private void wakeSleeper() {
    Thread thread = sleeper;
    RoundWork context = work;
    if (thread != null) {
      LockSupport.unpark(thread);
      try {
        if (context != null && fault == null) {
          context.wakeup();
        }
      } catch (Throwable e) {
        fail(e);
      }
    }
  }

  /** Parks while others drive. Returns whether the wait is over, or false to take over. */
  private boolean follow(Goal goal, long startNanos, long limitNanos) {
    Thread me = Thread.currentThread();
    Runnable wakeup = () -> LockSupport.unpark(me);
    // Only an operation tells of its end, and only its own thread can advance a confined one.
    Operation telling = goal instanceof Operation it && !it.isConfined() ? it : null;
    long workedAt = System.nanoTime();
    try {
      if (telling != null) {
        telling.addListener(wakeup);
      }
      if (!me.isVirtual()) {
        platformFollowers.add(me);
      }
      goal.prolonged();
      LockSupport.unpark(sleeper); // The driver may be parked for long, and has new work now.
      while (driven || me.isVirtual()) {
        int done = Math.max(0, poll(goal)) + (driven ? 0 : round());
        if (me.isInterrupted()) {
          goal.interrupted();
        }
        long now = System.nanoTime();
        long leftNanos = limitNanos - (now - startNanos);
        if (goal.isReached() || leftNanos <= 0) {
          return true;
        } else if (done > 0 && !driven && !lock.isWanted()) {
          return false;
        }
        workedAt = done > 0 ? now : workedAt;
        long nanos = telling != null ? FOLLOW_NANOS : IdleStrategy.parkNanos(now - workedAt);
        exit();
        if (done == 0 || telling != null) {
          LockSupport.parkNanos(this, Math.min(nanos, leftNanos));
        }
        enter();
      }
      return goal.isReached();
    } finally {
      platformFollowers.remove(me);
      if (telling != null) {
        telling.removeListener(wakeup);
      }
    }
  }

  /** Has another thread complete a future, outside the lock. This allocates nothing. */
  void completeLater(RequestFuture future) {
    if (!futures.add(future)) {
      background.request();
    }
  }

  /** Takes one turn on the background thread, and says how soon the next is due. */
  private BackgroundThread.Next turnInBackground(long idleNanos) {
    BackgroundThread.Next next = BackgroundThread.Next.LATER;
    try {
      if (!lock.tryLock()) {
        signalled = true; // The holder may make nothing but short calls, which run no round.
      } else {
        try {
          next = driven ? next : driveInBackground(idleNanos);
        } finally {
          lock.release();
        }
      }
      return futures.supervise() ? BackgroundThread.Next.SOON : next;
    } catch (Throwable e) {
      fail(e);
      return BackgroundThread.Next.SOON;
    }
  }

  /** Runs rounds while anything moves, and no other thread wants to. */
  private BackgroundThread.Next driveInBackground(long idleNanos) {
    boolean worked = false;
    long workedAt = System.nanoTime() - idleNanos;
    while (true) {
      // A peer that is sending waits for room in its link, even if nothing is pending here.
      boolean working = round() > 0;
      long now = System.nanoTime();
      worked |= working;
      workedAt = working ? now : workedAt;
      boolean needed = pending != 0 && work != null && fault == null;
      if (lock.isWanted() || futures.needsThread() || (!needed && !working)) {
        return worked || needed ? BackgroundThread.Next.SOON : BackgroundThread.Next.LATER;
      } else if (!working && now - idleSince < IdleStrategy.MIN_PARK_NANOS) {
        idle.pauseInBackground();
      } else if (!working
          && !sleepInTransport(SLEEP_NANOS, IdleStrategy.parkNanos(now - idleSince))) {
        return worked ? BackgroundThread.Next.SOON : BackgroundThread.Next.BACKING_OFF;
      }
    }
  }
}
