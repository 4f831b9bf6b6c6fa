package dev.ucc.core.progress;

import dev.ucc.bootstrap.Quietly;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * The thread that advances posted requests while nobody waits, answers peers, and completes
 * futures. For a while after each request it looks in often, so that {@code post} need not pay for
 * waking it.
 */
final class Background implements Goal {
  private static final long ALERT_NANOS = 500_000;
  private static final int ALERT_TICKS = 20;
  private static final long DOZE_NANOS = 50_000_000;

  private final Engine engine;
  private final Thread thread;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private volatile boolean requested;
  private volatile boolean dozing;
  private volatile boolean stopped;

  Background(Engine engine, String name) {
    this.engine = engine;
    thread = Thread.ofPlatform().name(name).daemon().unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  void request() {
    if (!requested) {
      requested = true;
      if (dozing) {
        LockSupport.unpark(thread);
      }
    }
  }

  void execute(Runnable task) {
    tasks.add(task);
    LockSupport.unpark(thread);
  }

  void stop() {
    stopped = true;
    engine.signal();
    LockSupport.unpark(thread);
    if (thread.isAlive() && !thread.equals(Thread.currentThread())) {
      Quietly.join(thread, Duration.ofSeconds(2));
    }
    runTasks();
  }

  @Override
  public boolean isReached() {
    return stopped || !tasks.isEmpty() || engine.needsNoBackground();
  }

  private void run() {
    int alertTicks = 0;
    while (!stopped) {
      boolean wanted = requested;
      requested = false;
      try {
        wanted |= engine.driveInBackground(this);
      } catch (RuntimeException e) {
        System.getLogger("dev.ucc").log(Level.ERROR, "a round of progress failed", e);
      }
      if (runTasks()) {
        continue;
      }
      // A dependant of a future may have left an interrupt, which would make parking spin.
      Thread.interrupted();
      alertTicks = wanted ? ALERT_TICKS : Math.max(0, alertTicks - 1);
      dozing = alertTicks == 0;
      if (!dozing || !requested) {
        LockSupport.parkNanos(this, dozing ? DOZE_NANOS : ALERT_NANOS);
      }
      dozing = false;
    }
  }

  private boolean runTasks() {
    boolean any = false;
    for (Runnable task; (task = tasks.poll()) != null; any = true) {
      task.run();
    }
    return any;
  }
}
