package dev.ucc.managed.step;

import dev.ucc.Buffer;
import dev.ucc.Context;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.member.Futures;
import dev.ucc.monitor.Inspectable;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The context of one quorum id. It is built, aborted and closed in the background, so only making a
 * team may block. Thread-safe.
 */
final class QuorumContext {
  private final long id;
  private final Executor background;
  private final CompletableFuture<Team> world = new CompletableFuture<>();
  private final List<Team> teams = new CopyOnWriteArrayList<>();
  private @Nullable Thread builder;
  private @Nullable Context context;
  private @Nullable String broken;
  private volatile @Nullable Team self;
  private volatile @Nullable Team probing;
  private int steps;

  QuorumContext(long id, Executor background) {
    this.id = id;
    this.background = background;
  }

  long id() {
    return id;
  }

  /** Returns the team of all members, which fails as soon as the context is aborted. */
  CompletableFuture<Team> world() {
    String reason = reason();
    return reason == null ? world : CompletableFuture.failedFuture(over(reason));
  }

  void start(Supplier<Context> join) {
    background.execute(() -> build(join));
  }

  private void build(Supplier<Context> join) {
    synchronized (this) {
      if (broken != null) {
        return;
      }
      builder = Thread.currentThread();
    }
    Context made = null;
    try {
      made = join.get();
    } catch (RuntimeException | Error e) {
      world.completeExceptionally(e);
    }
    synchronized (this) {
      builder = null;
      if (made == null) {
        return;
      }
      context = made;
      teams.add(made.world());
      if (broken != null) {
        windDown(broken);
        return;
      }
    }
    world.complete(made.world());
  }

  /** Returns a team of some members, which is aborted with the rest. */
  Team subteam(Team all, int... ranks) {
    Team team = all.subteam(ranks);
    teams.add(team);
    String reason = reason();
    if (reason != null) {
      team.abort(reason);
    }
    return team;
  }

  /** Returns the team of this member alone. */
  Team self(Team all) {
    Team team = self;
    if (team == null) {
      team = subteam(all, all.rank());
      self = team;
    }
    return team;
  }

  /** Returns whether the context has been built. This takes no lock. */
  boolean isBuilt() {
    return world.isDone();
  }

  /** Sends all other members a message, and returns those whose own does not come in time. */
  List<Integer> probe(int number, Duration limit) {
    Team all = Futures.join(world());
    int last = all.size() - 1;
    Team team = probing;
    if (team == null) {
      // In reverse order, since the step's thread makes teams of the plain list meanwhile.
      team = subteam(all, IntStream.rangeClosed(0, last).map(rank -> last - rank).toArray());
      team.setTimeout(ChronoUnit.FOREVER.getDuration());
      probing = team;
    }
    Map<Integer, Request> receives = new TreeMap<>();
    for (int peer = 0; peer <= last; peer++) {
      if (peer != team.rank()) {
        receives.put(last - peer, team.postReceive(Buffer.of(new byte[0]), peer, number));
        var _ = team.postSend(Buffer.of(new byte[0]), peer, number);
      }
    }
    long startNanos = System.nanoTime();
    List<Integer> unheard = new ArrayList<>();
    receives.forEach(
        (index, receive) -> {
          Duration left = limit.minusNanos(System.nanoTime() - startNanos);
          if (!receive.await(left.isNegative() ? Duration.ZERO : left)) {
            unheard.add(index);
          }
        });
    return unheard;
  }

  private synchronized @Nullable String reason() {
    return broken;
  }

  /** Returns the context, while it is built and not aborted. */
  synchronized @Nullable Inspectable inspectable() {
    return broken == null && context instanceof Inspectable open ? open : null;
  }

  /** Keeps the context open for a step. */
  synchronized void hold() {
    steps++;
  }

  /** Says that a step has ended, with all its calls. */
  synchronized void release() {
    if (--steps == 0 && broken != null) {
      windDown(broken);
    }
  }

  /** Ends the set-up or fails all calls, and closes the context once no step holds it. */
  void abort(String reason) {
    synchronized (this) {
      if (broken != null) {
        return;
      }
      broken = reason;
      if (builder != null) {
        builder.interrupt();
      }
      windDown(reason);
    }
    world.completeExceptionally(over(reason));
  }

  private static UccException over(String reason) {
    return new UccException("the quorum is over: " + reason);
  }

  private void windDown(String reason) {
    Context open = context;
    if (open == null) {
      return;
    }
    boolean unused = steps == 0;
    context = unused ? null : open;
    background.execute(
        () -> {
          for (Team team : teams) {
            team.abort(reason);
          }
          if (unused) {
            open.close();
          }
        });
  }
}
