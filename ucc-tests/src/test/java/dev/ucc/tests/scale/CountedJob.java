package dev.ucc.tests.scale;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.ucc.Context;
import dev.ucc.Team;
import dev.ucc.Ucc;
import dev.ucc.bootstrap.Message;
import dev.ucc.bootstrap.StoreRelay;
import dev.ucc.bootstrap.StoreServer;
import dev.ucc.spi.ListenPolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Ranks as threads round a store that counts their requests. Between steps no call is running. */
final class CountedJob implements AutoCloseable {
  private record Request(int rank, Class<?> kind) {}

  private final int size;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Map<Request, Integer> requests = new ConcurrentHashMap<>();
  private final CountDownLatch goodbyes;
  private final StoreServer store;
  private final List<Context> contexts;

  CountedJob(int size, String transport, Path folder) {
    this.size = size;
    goodbyes = new CountDownLatch(size);
    store = StoreServer.onLoopback(size, ListenPolicy.ANY);
    contexts =
        together(
            rank -> {
              Ucc.Builder job = Ucc.builder().set("UCC_TLS", transport).set("UCC_TIMEOUT", "2m");
              if (transport.equals("shm")) {
                job.set("UCC_TL_SHM_DIR", folder.toString());
              }
              store.environment(rank).forEach(job::set);
              String address = store.environment(rank).get("UCC_RENDEZVOUS");
              job.set("UCC_RENDEZVOUS", StoreRelay.start(address, message -> count(rank, message)));
              return job.build();
            });
  }

  private void count(int rank, Message message) {
    // A slow machine stalls, and then ranks inquire and answer.
    if (!(message instanceof Message.Join)
        && !(message instanceof Message.Inquire)
        && !(message instanceof Message.Report report && report.stage() == Message.Stage.OPEN)) {
      requests.merge(new Request(rank, message.getClass()), 1, Integer::sum);
    }
    if (message instanceof Message.Leave) {
      goodbyes.countDown();
    }
  }

  private <T> List<T> together(IntFunction<T> step) {
    return IntStream.range(0, size)
        .mapToObj(rank -> CompletableFuture.supplyAsync(() -> step.apply(rank), threads))
        .toList()
        .stream()
        .map(CompletableFuture::join)
        .toList();
  }

  /** Runs a step on all ranks, and returns the bytes that each wrote to its links. */
  List<Long> run(Consumer<Team> step) {
    return together(
        rank -> {
          Context context = contexts.get(rank);
          long before = context.statistics().bytesSent();
          step.accept(context.world());
          return context.statistics().bytesSent() - before;
        });
  }

  List<Integer> links() {
    return contexts.stream().map(context -> context.statistics().connections()).toList();
  }

  /** Returns a rank's requests of one kind. All are counted once the job is closed. */
  int requests(int rank, Class<? extends Message> kind) {
    return requests.getOrDefault(new Request(rank, kind), 0);
  }

  int requests(int rank) {
    return requests.entrySet().stream()
        .filter(each -> each.getKey().rank() == rank)
        .mapToInt(Map.Entry::getValue)
        .sum();
  }

  @Override
  public void close() {
    try (store;
        threads) {
      together(
          rank -> {
            contexts.get(rank).close();
            return rank;
          });
      // A rank waits only a moment for the store to read its last words.
      assertTrue(goodbyes.await(2, TimeUnit.MINUTES), "a rank did not leave the store");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
