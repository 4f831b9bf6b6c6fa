package dev.ucc.core;

import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.Secret;
import dev.ucc.bootstrap.StoreClient;
import dev.ucc.core.fault.History;
import dev.ucc.core.fault.Standing;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A context's dealings with the store, which a job of one rank lacks. Probes are answered on the
 * store's reader thread, so that a silent rank is a frozen one and not a busy one. Thread-safe.
 */
final class Coordinator {
  private final @Nullable StoreClient client;
  private final Map<Long, History> histories = new ConcurrentHashMap<>();
  private final Queue<Message> inbox = new ConcurrentLinkedQueue<>();
  private final Map<String, CompletableFuture<byte[]>> ownValues = new ConcurrentHashMap<>();
  private @Nullable Secret ownSecret;

  Coordinator(@Nullable StoreClient client) {
    this.client = client;
  }

  /** Starts to take the store's messages, and runs {@code wakeup} after each that needs a round. */
  void listen(Runnable wakeup) {
    if (client != null) {
      client.onArrival(() -> sort(client, wakeup));
      sort(client, wakeup);
    }
  }

  private synchronized void sort(StoreClient from, Runnable wakeup) {
    boolean probed = false;
    for (Message message; (message = from.poll()) != null; ) {
      if (message instanceof Message.Probe probe) {
        History history = histories.get(probe.team());
        Standing standing =
            history == null ? Standing.UNKNOWN : new Standing(history.recent(), false, Map.of());
        from.send(new Message.Report(probe.team(), 0, false, standing.encode()));
        probed = true;
      } else {
        inbox.add(message);
      }
    }
    if (!probed || !inbox.isEmpty()) {
      wakeup.run();
    }
  }

  @Nullable Message poll() {
    return inbox.poll();
  }

  void send(Message message) {
    if (client != null) {
      client.send(message);
    }
  }

  void opened(long team, History history) {
    histories.put(team, history);
  }

  synchronized void closed(long team, int size, Standing last) {
    histories.remove(team);
    if (size > 1) {
      send(new Message.Report(team, size, true, last.encode()));
    }
  }

  CompletableFuture<List<byte[]>> gather(String key, int size, int index, byte[] value) {
    return client == null || size == 1
        ? CompletableFuture.completedFuture(List.of(value))
        : client.gather(key, size, index, value);
  }

  /** Logs a warning, unless another rank of the job has logged one on the same subject. */
  @SuppressWarnings("FutureReturnValueIgnored") // A request to the store never fails.
  void warnOnce(String subject, String text) {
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

  void publish(String key, byte[] value) {
    if (client == null) {
      lookup(0, key).complete(value);
    } else {
      client.send(new Message.Put(key, value));
    }
  }

  CompletableFuture<byte[]> lookup(int rank, String key) {
    return client == null
        ? ownValues.computeIfAbsent(key, _ -> new CompletableFuture<>())
        : client.get(rank, key);
  }

  synchronized Secret secret() {
    if (ownSecret == null) {
      ownSecret = client == null ? new Secret(UUID.randomUUID().toString()) : client.secret();
    }
    return ownSecret;
  }

  void close() {
    if (client != null) {
      client.close();
    }
  }
}
