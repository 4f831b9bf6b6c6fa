package dev.ucc.managed.step;

import dev.ucc.Context;
import dev.ucc.Ucc;
import dev.ucc.UccException;
import dev.ucc.managed.member.Futures;
import dev.ucc.managed.member.QuorumService;
import dev.ucc.managed.protocol.Quorum;
import dev.ucc.monitor.Inspectable;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Gives each quorum id a fresh {@link QuorumContext}, and ends the one before. Thread-safe. */
public final class QuorumContexts {
  /** News of a break may come before its quorum does, so the last few are remembered. */
  private static final int REMEMBERED_BREAKS = 8;

  private static final long MIN_SILENCE_SECONDS = 2;
  private static final Duration CLOSING = Duration.ofSeconds(10);

  private final Map<String, String> settings;
  private final SequencedMap<Long, String> breaks = new LinkedHashMap<>();
  private final Phaser running = new Phaser(1);
  private final Executor background = this::startThread;
  private @Nullable QuorumContext current;
  private @Nullable QuorumService currentReferee;
  private boolean closed;

  public QuorumContexts(Map<String, String> settings) {
    this.settings = settings;
  }

  /** Returns a quorum's context, which the caller must release. */
  synchronized QuorumContext hold(Quorum quorum, QuorumService referee) {
    if (closed) {
      throw new UccException("the manager was closed");
    }
    QuorumContext context = current;
    if (context == null || context.id() != quorum.id()) {
      if (context != null) {
        context.abort("a new quorum has formed");
      }
      context = new QuorumContext(quorum.id(), background);
      current = context;
      currentReferee = referee;
      String reason = breaks.get(quorum.id());
      if (reason == null) {
        context.start(() -> join(quorum, referee));
      } else {
        context.abort(reason);
      }
    }
    context.hold();
    return context;
  }

  private Context join(Quorum quorum, QuorumService referee) {
    Ucc.Builder builder = Ucc.builder();
    settings.forEach(builder::set);
    builder.set("UCC_STATUS", "no"); // The lighthouse speaks for the job.
    long silenceSeconds = Math.max(MIN_SILENCE_SECONDS, referee.heartbeatTimeout().toSeconds());
    builder.setDefault("UCC_HOST_TIMEOUT", silenceSeconds + "s");
    return builder
        .join(
            quorum.index(),
            quorum.members().size(),
            own -> Futures.get(referee.allgather(quorum.id(), own), "the other members"))
        .build();
  }

  public synchronized void broken(long quorumId, String reason) {
    breaks.put(quorumId, reason);
    if (breaks.size() > REMEMBERED_BREAKS) {
      breaks.pollFirstEntry();
    }
    if (current != null && current.id() == quorumId) {
      current.abort(reason);
    }
  }

  /**
   * Tries the links to all other members of a quorum, and tells the lighthouse which are silent.
   */
  public synchronized void probe(long quorumId, int number) {
    QuorumContext context = current;
    QuorumService referee = currentReferee;
    if (context != null && referee != null && context.id() == quorumId && !closed) {
      background.execute(
          () -> {
            try {
              referee.unheard(quorumId, context.probe(number, referee.heartbeatTimeout()));
            } catch (UccException | IllegalArgumentException | IllegalStateException _) {
              // The quorum is over, and its context may be closed.
            }
          });
    }
  }

  /** Returns the standing quorum's context, if there is one. */
  public synchronized @Nullable Inspectable inspectable() {
    return current == null ? null : current.inspectable();
  }

  private void startThread(Runnable task) {
    running.register();
    Thread.ofPlatform()
        .name("ucc-manager")
        .daemon()
        .start(
            () -> {
              try {
                task.run();
              } finally {
                running.arriveAndDeregister();
              }
            });
  }

  /** Ends the last context, and waits a bounded time for all contexts to close. Call it once. */
  public void close() {
    synchronized (this) {
      closed = true;
      if (current != null) {
        current.abort("the manager was closed");
      }
    }
    try {
      running.awaitAdvanceInterruptibly(running.arrive(), CLOSING.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      // They go on closing on daemon threads, and have no user's buffer.
    }
  }
}
