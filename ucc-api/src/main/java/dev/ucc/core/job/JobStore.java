package dev.ucc.core.job;

import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.monitor.Inspectable;
import dev.ucc.net.Quietly;
import dev.ucc.net.Secret;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A context's dealings with the store, which a job of one rank lacks. Probes are answered on the
 * store's reader thread, so that a silent rank is a frozen one and not a busy one. Thread-safe.
 */
public final class JobStore {
  /** Says, on any thread, where this rank stands in one team. */
  public interface Reporter {
    Message.Report report(Message.Stage stage);
  }

  private final @Nullable StoreClient client;
  private final JobInfo job;
  private final int holder;
  private final Map<Long, Reporter> reporters = new ConcurrentHashMap<>();
  private final Set<Integer> unresponsive = ConcurrentHashMap.newKeySet();
  private volatile Message.@Nullable Differed difference;
  private final Queue<Message.Died> suspected = new ConcurrentLinkedQueue<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile boolean troubled;
  private final Queue<Message> inbox = new ConcurrentLinkedQueue<>();
  private final Map<String, CompletableFuture<byte[]>> ownValues = new ConcurrentHashMap<>();
  private @Nullable Secret ownSecret;
  private @Nullable Inspectable rank;
  private final Set<Thread> inspectors = ConcurrentHashMap.newKeySet();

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
  public void listen(Inspectable own, Runnable wakeup, Consumer<Throwable> failed) {
    rank = own;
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
        Reporter reporter = reporters.get(probe.team());
        from.send(
            reporter == null
                ? new Message.Report(probe.team(), 0, Message.Stage.OPEN, 0, 0, new byte[0])
                : reporter.report(Message.Stage.OPEN));
        probed = true;
      } else if (message instanceof Message.Differed differed) {
        difference = difference == null ? differed : difference;
      } else if (message instanceof Message.StateWanted wanted) {
        inspect(from, wanted);
        probed = true;
      } else {
        inbox.add(message);
      }
    }
    if (!probed || !inbox.isEmpty()) {
      wakeup.run();
    }
  }

  /** An inspection may wait for the progress lock, which the reader thread must not. */
  private void inspect(StoreClient from, Message.StateWanted wanted) {
    Inspectable own = Objects.requireNonNull(rank);
    Thread thread =
        Thread.ofPlatform()
            .name("ucc-inspect-" + job.rank())
            .daemon()
            .start(
                () ->
                    from.send(
                        new Message.State(wanted.serial(), own.inspect(wanted.stacks()).encode())));
    inspectors.removeIf(earlier -> !earlier.isAlive());
    inspectors.add(thread);
  }

  /** See {@link Message.Explain}. */
  public CompletableFuture<List<byte[]>> explain(boolean warning, List<Integer> silent) {
    return client == null
        ? CompletableFuture.completedFuture(List.of())
        : client.explain(warning, silent);
  }

  /** Returns the connection, which a job of one rank lacks. */
  public @Nullable StoreClient client() {
    return client;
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

  /** Notes that a rank of the world, or the store as -1, is lost or has caused a timeout. */
  public void markUnresponsive(int rank) {
    unresponsive.add(rank < 0 ? holder : rank);
  }

  /** Returns whether closing should wait for a rank of the world, or for the store as -1. */
  public boolean isResponsive(int rank) {
    return !unresponsive.contains(rank < 0 ? holder : rank);
  }

  /** Returns whether a team has failed or a rank was lost. */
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

  public void opened(long team, Reporter reporter) {
    reporters.put(team, reporter);
  }

  /** Tells the store that this rank is closing a team, or has closed it. */
  public synchronized void report(long team, Message.Stage stage) {
    boolean last = stage != Message.Stage.CLOSING;
    Reporter reporter = last ? reporters.remove(team) : reporters.get(team);
    if (client != null && reporter != null) {
      client.send(reporter.report(stage));
      if (last) {
        client.forget(team);
      }
    }
  }

  /** Has the store compare the calls of the open teams, and waits at most so long for that. */
  public void reportExit(Duration limit) throws InterruptedException {
    if (client == null) {
      return;
    }
    synchronized (this) {
      for (Reporter reporter : reporters.values()) {
        client.send(reporter.report(Message.Stage.EXITING));
      }
    }
    try {
      // The store answers in order.
      client.claim("exit").get(limit.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException | TimeoutException _) {
      // A process that is told to end must end, with the store or without.
    }
  }

  /** Returns the first difference that the store has found between the members' last calls. */
  public Message.@Nullable Differed difference() {
    return difference;
  }

  public CompletableFuture<List<byte[]>> gather(
      long team, String key, int size, int index, byte[] value) {
    return client == null || size == 1
        ? CompletableFuture.completedFuture(List.of(value))
        : client.gather(team, key, size, index, value);
  }

  /** See {@link StoreClient#survive}. */
  public CompletableFuture<List<byte[]>> survive(Members team, boolean insist) {
    return client == null
        ? CompletableFuture.completedFuture(List.of(new byte[1]))
        : client.survive(team.id(), team.worldRanks(), insist);
  }

  /** Notes that these ranks of the world have agreed to go on after a failure. */
  public void markRecovered(List<Integer> survivors) {
    survivors.forEach(unresponsive::remove);
    troubled = false;
  }

  /** Returns whether the connection to the store has ended. */
  public boolean isLost() {
    return client != null && client.isLost();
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

  /** Leaves the job, and returns whether the connection has ended within the limit. */
  public boolean leave(Duration limit) throws InterruptedException {
    return client == null || client.leave(limit);
  }

  public void close() {
    if (client != null) {
      client.close();
    }
    for (Thread thread : inspectors) {
      Quietly.join(thread, Duration.ofSeconds(2));
    }
  }
}
