package dev.ucc.managed.step;

import dev.ucc.Blocks;
import dev.ucc.Buffer;
import dev.ucc.Collective;
import dev.ucc.CollectiveKind;
import dev.ucc.DeviceStream;
import dev.ucc.Request;
import dev.ucc.Team;
import dev.ucc.UccException;
import dev.ucc.managed.member.Futures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Broadcasts each result that all participants share, from the first of them to the members that
 * heal, in the order of the calls. Thread-safe.
 */
final class ResultForwarder {
  private static final Set<CollectiveKind> SHARED =
      Set.of(
          CollectiveKind.ALLREDUCE,
          CollectiveKind.BROADCAST,
          CollectiveKind.ALLGATHER,
          CollectiveKind.ALLGATHERV);

  private final QuorumContext context;
  private final Team team;
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

  /** Takes a team whose rank 0 is the first participant, and whose others heal. */
  ResultForwarder(QuorumContext context, Team team) {
    this.context = context;
    this.team = team;
  }

  /** Hands on the result of a call that is complete. */
  void run(Collective call) {
    if (SHARED.contains(call.kind())) {
      new Relayed(context, earlier()).await();
      broadcasts(call).forEach(team::run);
    }
  }

  private synchronized CompletableFuture<Void> earlier() {
    return last;
  }

  /** Returns a request for both this member's own part, if it has one, and the handing on. */
  synchronized @Nullable Request post(Collective call, @Nullable Request own) {
    if (!SHARED.contains(call.kind())) {
      return own;
    }
    List<Collective> broadcasts = broadcasts(call);
    last =
        own == null
            ? postAll(broadcasts)
            : CompletableFuture.allOf(last, own.toCompletableFuture())
                .thenCompose(_ -> postAll(broadcasts));
    return new Relayed(context, last);
  }

  private CompletableFuture<Void> postAll(List<Collective> broadcasts) {
    return CompletableFuture.allOf(
        broadcasts.stream()
            .map(broadcast -> team.post(broadcast).toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Takes a block at a time where there are counts, since the gaps between them are private. */
  private static List<Collective> broadcasts(Collective call) {
    Buffer result = Require.given(call.destination(), call.kind() + ": the destination");
    Blocks blocks = call.destinationBlocks();
    DeviceStream stream = call.stream();
    List<Collective> broadcasts = new ArrayList<>();
    for (int i = 0; i < (blocks == null ? 1 : blocks.size()); i++) {
      Buffer part = blocks == null ? result : result.slice(blocks.displacement(i), blocks.count(i));
      Collective broadcast = Collective.broadcast(part, 0);
      List<Buffer> parts = call.parts();
      broadcast = parts == null ? broadcast : broadcast.withParts(parts);
      broadcasts.add(stream == null ? broadcast : broadcast.withStream(stream));
    }
    return broadcasts;
  }

  /** Calls that the context's progress thread takes from one to the next. */
  private record Relayed(QuorumContext context, CompletableFuture<Void> done) implements Request {
    @Override
    public boolean test() {
      return await(Duration.ZERO);
    }

    @Override
    public void await() {
      await(Duration.ofNanos(Long.MAX_VALUE));
    }

    @Override
    public boolean await(Duration limit) {
      try {
        done.get(TimeUnit.NANOSECONDS.convert(limit), TimeUnit.NANOSECONDS);
        return true;
      } catch (TimeoutException e) {
        return false;
      } catch (ExecutionException e) {
        throw Futures.unwrap(e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        context.abort("a member was interrupted");
        Futures.join(done);
        throw new UccException("interrupted while waiting for a collective", e);
      }
    }

    @Override
    public CompletableFuture<Void> toCompletableFuture() {
      return done;
    }
  }
}
