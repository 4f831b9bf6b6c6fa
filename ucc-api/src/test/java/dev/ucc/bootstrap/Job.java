package dev.ucc.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import dev.ucc.bootstrap.Message.Absent;
import dev.ucc.bootstrap.Message.Join;
import dev.ucc.bootstrap.Message.Joined;
import dev.ucc.bootstrap.Message.Roll;
import dev.ucc.bootstrap.Message.Tell;
import dev.ucc.net.Secret;
import dev.ucc.spi.ListenPolicy;
import dev.ucc.spi.Setting;
import dev.ucc.spi.Settings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A store on loopback, and the connections that a test makes to it. */
final class Job implements AutoCloseable {
  static final Duration LIMIT = Duration.ofSeconds(20);
  static final Settings DEFAULTS =
      new Settings() {
        @Override
        public <T> T get(Setting<T> setting) {
          return setting.parse(setting.defaultText());
        }
      };

  /** The clock of the store's inquiries, which only a test moves. */
  final AtomicLong nanos = new AtomicLong();

  final StoreServer store;
  private final int size;
  private final List<StoreClient> clients = new ArrayList<>();

  Job(int size) {
    this.size = size;
    store =
        assertDoesNotThrow(
            () ->
                new StoreServer(
                    ListenPolicy.ANY.listen(true), size, Secret.randomHex(32), null, nanos::get));
  }

  InetSocketAddress address() {
    return Rendezvous.inProcess(store, 0).addresses().getFirst();
  }

  String secret() {
    return Rendezvous.inProcess(store, 0).secret();
  }

  StoreClient connect(Rendezvous rendezvous) throws InterruptedException {
    try {
      clients.add(StoreClient.connect(rendezvous, LIMIT.toNanos(), Job.DEFAULTS));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return clients.getLast();
  }

  /** Joins as a rank, and returns once the store has read that. */
  StoreClient join(int rank) throws Exception {
    StoreClient client = connect(Rendezvous.inProcess(store, rank));
    client.send(new Join(rank, size, bytes("card " + rank)));
    sync(client);
    return client;
  }

  /** Joins as every rank, and takes the answers. */
  List<StoreClient> joinAll() throws Exception {
    List<StoreClient> ranks = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      ranks.add(join(rank));
    }
    for (StoreClient rank : ranks) {
      next(rank, Joined.class);
    }
    return ranks;
  }

  /** Returns once the store has handled all that this client has sent. */
  static void sync(StoreClient client) throws Exception {
    await(client.gather(1, "sync", 1, 0, new byte[0]));
  }

  static <T extends Message> T next(StoreClient client, Class<T> type) throws InterruptedException {
    return assertInstanceOf(type, client.poll(LIMIT.toNanos()));
  }

  /** Checks that the store has sent this client nothing more, and returns the absent ranks. */
  static List<Integer> expectNothing(StoreClient client) throws InterruptedException {
    client.send(new Roll());
    return next(client, Absent.class).ranks();
  }

  /** Checks that a note gets from rank 0 to rank 1, and that neither has heard anything else. */
  static void expectUndisturbed(List<StoreClient> ranks) throws InterruptedException {
    ranks.get(0).send(new Tell(1, bytes("still here")));
    assertEquals("still here", text(next(ranks.get(1), Tell.class).note()));
    expectNothing(ranks.get(0));
  }

  static <T> T await(Future<T> future) throws Exception {
    return future.get(LIMIT.toNanos(), TimeUnit.NANOSECONDS);
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  static List<String> texts(List<byte[]> values) {
    return values.stream().map(Job::text).toList();
  }

  @Override
  public void close() {
    clients.forEach(StoreClient::disconnect);
    store.close();
  }
}
