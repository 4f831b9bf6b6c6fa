package dev.ucc.spark;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/**
 * Ties a context to the life of a barrier task. Spark's listeners end it, rather than a {@code
 * finally} block, because the task goes on after the function has returned its iterator, and may
 * fail in a later step.
 */
final class TaskRank {
  /** How long a task that only echoes a failure leaves the driver to hear of the cause. */
  private static final Duration ECHO_DELAY = Duration.ofSeconds(10);

  /**
   * How long any other failed task leaves those that have just finished to report first. Spark
   * would keep a success that came after the failure, and waste an attempt on the remaining tasks.
   */
  private static final Duration CAUSE_DELAY = Duration.ofMillis(500);

  private final BarrierTaskContext task;
  private final KillWatch watch;
  private @Nullable Thread joiner = Thread.currentThread();
  private boolean interruptedJoiner;
  private @Nullable Context context;

  private TaskRank(BarrierTaskContext task) {
    this.task = task;
    watch = new KillWatch(task, this::killed);
  }

  /** Returns the team of the current stage attempt. Call this on the task's thread. */
  static Team join(Map<String, String> settings) {
    BarrierTaskContext task = BarrierTaskContext.get();
    checkWhole(task);
    TaskRank rank = new TaskRank(task);
    task.addTaskFailureListener((TaskFailureListener) (_, error) -> rank.failed(error));
    task.addTaskCompletionListener((TaskCompletionListener) _ -> rank.completed());
    rank.watch.start();
    return rank.meet(settings);
  }

  /**
   * Spark may run only the partitions whose output is missing, and they would wait for the others
   * for ever. A failure makes it discard all of the stage's output.
   */
  private static void checkWhole(BarrierTaskContext task) {
    int running = task.getTaskInfos().length;
    if (running < task.numPartitions()) {
      throw new UccException(
          "mapPartitions: Spark ran %d of %d partitions; failing, so that it retries them all"
              .formatted(running, task.numPartitions()));
    }
  }

  private Team meet(Map<String, String> settings) {
    Context joined = null;
    try {
      Ucc.Builder builder = Ucc.builder();
      settings.forEach(builder::set);
      joined = builder.join(task.partitionId(), task.numPartitions(), this::allgather).build();
    } finally {
      settle(joined);
    }
    checkAlive();
    return joined.world();
  }

  private synchronized void settle(@Nullable Context joined) {
    context = joined;
    joiner = null;
    if (interruptedJoiner) {
      Thread.interrupted();
    }
  }

  /** The values hold the job's secret, so they must never be logged or put into an exception. */
  private List<byte[]> allgather(byte[] own) {
    String[] all = task.allGather(Base64.getEncoder().encodeToString(own));
    checkAlive(); // Spark's wait swallows an interrupt.
    return Arrays.stream(all).map(Base64.getDecoder()::decode).toList();
  }

  private void checkAlive() {
    if (task.isInterrupted()) {
      throw new TaskKilledException("killed while joining its team");
    }
  }

  /** Runs on the watch's thread. Only set-up is interrupted: the user's code may not bear it. */
  private void killed() {
    synchronized (this) {
      if (joiner != null) {
        interruptedJoiner = true;
        joiner.interrupt();
        return;
      }
    }
    leave("Spark killed its task");
  }

  /**
   * The driver reports the first failure that reaches it, and then kills the stage's other tasks.
   * So a task whose failure is an echo waits for that kill.
   */
  private void failed(Throwable error) {
    leave("its task threw " + error);
    watch.awaitKill(SecondaryFailures.isEcho(error) ? ECHO_DELAY : CAUSE_DELAY);
  }

  private void completed() {
    watch.stop();
    Context open = take();
    if (open != null) {
      open.close();
    }
  }

  /** Closing as well as aborting ends the calls on teams that the function has made. */
  private void leave(String reason) {
    Context open = take();
    if (open != null) {
      try (open) {
        open.world().abort(reason);
      } catch (UccException _) {
        // The task has failed already, and for a better reason.
      }
    }
  }

  private synchronized @Nullable Context take() {
    Context open = context;
    context = null;
    return open;
  }
}
