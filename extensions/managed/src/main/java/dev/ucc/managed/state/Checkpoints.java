package dev.ucc.managed.state;

import dev.ucc.managed.member.MemberLog;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Agreement;
import dev.ucc.managed.protocol.StateVersion;
import dev.ucc.net.Quietly;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Saves a member's committed states, and reads them back. The thread that takes the steps only
 * writes a draft. Another syncs it, waits for the members' digests to be compared, and publishes
 * it.
 */
public final class Checkpoints {
  /** How long a member that leaves waits for the others' digests. */
  private static final Duration LAST_COMPARISON = Duration.ofSeconds(5);

  private record Unpublished(
      CheckpointFile.Draft draft, long step, CompletableFuture<Agreement> agreement) {}

  private final CheckpointFolder folder;
  private final long everySteps;
  private final StateCallbacks state;
  private final Deque<Unpublished> queue = new ArrayDeque<>();
  private @Nullable Thread publisher;
  private volatile boolean dropped;
  private @Nullable StateVersion saved;
  private volatile CompletableFuture<Agreement> compared =
      CompletableFuture.completedFuture(Agreement.SAME);

  public Checkpoints(Path folder, long everySteps, StateCallbacks state) {
    this.folder = new CheckpointFolder(folder);
    this.everySteps = everySteps;
    this.state = state;
  }

  /** Loads the newest sound checkpoint beyond a step. */
  public CheckpointFolder.Found load(long beyondStep) {
    flush();
    return folder.load(beyondStep, state.loader());
  }

  /**
   * Saves at a multiple of the interval, and after a drift, whose member may have been the writer.
   */
  public void saveIfDue(QuorumService referee, boolean closing) {
    boolean again =
        compared.state() == CompletableFuture.State.SUCCESS
            && compared.resultNow() != Agreement.SAME
            && compared.resultNow() != Agreement.OUTDATED;
    if (again || referee.state().step() % everySteps == 0) {
      save(referee, closing);
    }
  }

  /** Saves the member's state, unless it is not a committed one, or is saved already. */
  public void save(QuorumService referee, boolean closing) {
    StateVersion version = referee.state();
    if (!version.isCommitted() || version.equals(saved)) {
      return;
    }
    saved = version;
    boolean interrupted = Thread.interrupted(); // It would close the file.
    CheckpointFile.Draft draft = null;
    long digest = 0;
    try {
      draft = folder.begin(version);
      if (draft == null) {
        digest = state.digest();
      } else {
        StateDigest written = new StateDigest(draft);
        written.save(state.saver());
        digest = state.compared() ? written.value() : 0;
        draft.finish(version, written);
      }
    } catch (IOException | RuntimeException e) {
      warn(version.step(), e);
      if (draft != null) {
        draft.discard();
        draft = null;
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    compared = referee.compare(digest, closing);
    if (draft != null) {
      enqueue(new Unpublished(draft, version.step(), compared));
    }
  }

  private void warn(long step, Exception cause) {
    MemberLog.warn(
        "cannot save the checkpoint of step %s in %s, which keeps the earlier ones: %s"
            .formatted(step, folder, cause));
  }

  private synchronized void enqueue(Unpublished next) {
    // On a disk that cannot keep up, newer ones would only replace the oldest.
    if (queue.size() == CheckpointFolder.KEPT) {
      queue.removeFirst().draft().discard();
    }
    queue.add(next);
    if (publisher == null) {
      publisher = Thread.ofPlatform().name("ucc-checkpoint").daemon().start(this::publishAll);
    }
  }

  private synchronized @Nullable Unpublished dequeue() {
    publisher = queue.isEmpty() ? null : publisher;
    return queue.poll();
  }

  private void publishAll() {
    for (Unpublished next; (next = dequeue()) != null; ) {
      try {
        next.draft().sync();
        if (next.agreement().exceptionally(_ -> Agreement.SAME).join().isSound() && !dropped) {
          folder.publish(next.draft(), next.step());
        }
      } catch (IOException e) {
        warn(next.step(), e);
      } finally {
        next.draft().discard();
      }
    }
  }

  /** Waits a little for the last comparison, and returns its result. Call it before leaving. */
  public Agreement awaitComparison() {
    return compared
        .completeOnTimeout(Agreement.SAME, LAST_COMPARISON.toNanos(), TimeUnit.NANOSECONDS)
        .exceptionally(_ -> Agreement.SAME)
        .join();
  }

  /** Publishes no more, as a killed process would not. */
  public void drop() {
    dropped = true;
  }

  /** Waits until all drafts are published. */
  public void flush() {
    Thread running;
    synchronized (this) {
      running = publisher;
    }
    while (running != null && !Quietly.join(running, Duration.ofMinutes(1))) {
      MemberLog.warn("still waiting for a checkpoint to be synced in " + folder);
    }
  }
}
