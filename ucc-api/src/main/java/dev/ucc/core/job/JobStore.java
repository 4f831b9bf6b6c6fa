package dev.ucc.core.job;

import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.Secret;
import dev.ucc.bootstrap.StoreClient;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A context's dealings with the store, which a job of one rank lacks. Probes are answered on the
 * store's reader thread, so that a silent rank is a frozen one and not a busy one. Thread-safe.
 */
public final class JobStore {
  private final @Nullable StoreClient client;
  private final JobInfo job;
  private final int holder;
  private final Map<Long, Supplier<byte[]>> standings = new ConcurrentHashMap<>();
  private final Queue<Message.Died> suspected = new ConcurrentLinkedQueue<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile boolean troubled;
  private final Queue<Message> inbox = new ConcurrentLinkedQueue<>();
  private final Map<String, CompletableFuture<byte[]>> ownValues = new ConcurrentHashMap<>();
  private @Nullable Secret ownSecret;

  /** Takes the rank that holds the store, or -1 if a launcher does. */
  public JobStore(@Nullable StoreClient client, JobInfo job, int holder) {
    this.client = client;
    this.job = job;
    this.holder = holder;
  }

  /**
   * Starts to take the store's messages.
   *
   * @param wakeup runs after each that needs a round
   * @param failed takes what has ended the reader thread, such as an {@link OutOfMemoryError}
   */
  public void listen(Runnable wakeup, Consumer<Throwable> failed) {
    if (client != null) {
      client.onFailure(failed);
      client.onArrival(() -> sort(client, wakeup));
      sort(client, wakeup);
    }
  }

  private synchronized void sort(StoreClient from, Runnable wakeup) {
    boolean probed = false;
    for (Message message; (message = from.poll()) != null; ) {
      if (message instanceof Message.Probe probe) {
        Supplier<byte[]> standing = standings.get(probe.team());
        from.send(
            new Message.Report(
                probe.team(), 0, false, standing == null ? new byte[0] : standing.get()));
        probed = true;
      } else {
        inbox.add(message);
      }
    }
    if (!probed || !inbox.isEmpty()) {
      wakeup.run();
    }
  }

  /** Takes a transport's word that a peer has failed, which the store has not confirmed. */
  public void suspect(int rank, String how) {
    suspected.add(new Message.Died(rank, how));
  }

  public Message.@Nullable Died pollSuspected() {
    return suspected.poll();
  }

  /** Returns a team's rank of the store's holder, or -1 if that is no member. */
  public int holderIn(Members members) {
    return holder < 0 ? -1 : members.teamRank(holder);
  }

  /** Names the store's holder to the members of a team. */
  public String describeHolder(Members members) {
    int rank = holderIn(members);
    return holder < 0
        ? "the launcher"
        : rank < 0 ? "world " + job.describe(holder) : members.describe(rank);
  }

  public void markTroubled() {
    troubled = true;
  }

  /** Returns whether a team has failed or a rank was lost, so that closing should not wait long. */
  public boolean isTroubled() {
    return troubled;
  }

  /** Returns whether this is the first time that this rank would warn on a subject. */
  public boolean isFirstWarning(String subject) {
    return warned.add(subject);
  }

  public @Nullable Message poll() {
    return inbox.poll();
  }

  public void send(Message message) {
    if (client != null) {
      client.send(message);
    }
  }

  /** Takes what says, on any thread, where this rank stands in a team. */
  public void opened(long team, Supplier<byte[]> standing) {
    standings.put(team, standing);
  }

  public synchronized void closed(long team, int size, byte[] lastStanding) {
    standings.remove(team);
    if (size > 1) {
      send(new Message.Report(team, size, true, lastStanding));
    }
  }

  public CompletableFuture<List<byte[]>> gather(String key, int size, int index, byte[] value) {
    return client == null || size == 1
        ? CompletableFuture.completedFuture(List.of(value))
        : client.gather(key, size, index, value);
  }

  /** Logs a warning, unless another rank of the job has logged one on the same subject. */
  @SuppressWarnings("FutureReturnValueIgnored") // A request to the store never fails.
  public void warnOnce(String subject, String text) {
    if (client == null) {
      Log.warn(text);
      return;
    }
    client
        .claim("warning/" + subject)
        .thenAccept(
            first -> {
              if (first) {
                Log.warn(text);
              }
            });
  }

  public void publish(String key, byte[] value) {
    if (client == null) {
      lookup(0, key).complete(value);
    } else {
      client.send(new Message.Put(key, value));
    }
  }

  public CompletableFuture<byte[]> lookup(int rank, String key) {
    return client == null
        ? ownValues.computeIfAbsent(key, _ -> new CompletableFuture<>())
        : client.get(rank, key);
  }

  public synchronized Secret secret() {
    if (ownSecret == null) {
      ownSecret = client == null ? new Secret(UUID.randomUUID().toString()) : client.secret();
    }
    return ownSecret;
  }

  public void close() {
    if (client != null) {
      client.close();
    }
  }
}
