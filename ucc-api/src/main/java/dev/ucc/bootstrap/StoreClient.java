package dev.ucc.bootstrap;

import dev.ucc.bootstrap.Message.Gather;
import dev.ucc.bootstrap.Message.Get;
import dev.ucc.bootstrap.Message.Leave;
import dev.ucc.bootstrap.Message.Values;
import dev.ucc.config.CoreSettings;
import dev.ucc.monitor.RankState;
import dev.ucc.net.FrameClient;
import dev.ucc.net.FrameServer;
import dev.ucc.net.KeepAlive;
import dev.ucc.net.Quietly;
import dev.ucc.net.Secret;
import dev.ucc.net.Service;
import dev.ucc.net.WireReader;
import dev.ucc.spi.Encryption;
import dev.ucc.spi.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A rank's connection to the store. Nothing here blocks once it is connected: a reader thread
 * completes requests and queues all other messages. A request never fails: whoever waits for one
 * must also watch {@link #poll()} for deaths. Thread-safe.
 */
public final class StoreClient implements AutoCloseable {
  private record Request(Message message, CompletableFuture<List<byte[]>> answer) {}

  private final Secret secret;
  private final FrameClient connection;
  private final Thread reader;
  private final AtomicInteger requestCount = new AtomicInteger();
  private final Map<Integer, Request> requests = new ConcurrentHashMap<>();
  private final BlockingQueue<Message> inbox = new LinkedBlockingQueue<>();
  private volatile Runnable listener = () -> {};
  private volatile Consumer<Throwable> failureListener = _ -> {};
  private volatile boolean lost;
  private volatile boolean leaving;

  private volatile boolean stopped;

  private StoreClient(Secret secret, FrameClient connection, int rank) {
    this.secret = secret;
    this.connection = connection;
    reader = Thread.ofPlatform().name("ucc-store-client-" + rank).daemon().unstarted(this::read);
  }

  /**
   * Connects, as {@link FrameClient#connect} does.
   *
   * <p>{@code UCC_HOST_TIMEOUT} applies to a store in another rank. A launcher that holds the store
   * watches its hosts itself.
   */
  public static StoreClient connect(Rendezvous rendezvous, long limitNanos, Settings settings)
      throws IOException, InterruptedException {
    Duration hostTimeout = settings.get(CoreSettings.HOST_TIMEOUT);
    Secret secret = new Secret(rendezvous.secret());
    FrameClient connection = null;
    StoreClient client = null;
    try {
      connection =
          FrameClient.connect(
              Service.STORE,
              rendezvous.addresses(),
              secret,
              settings.get(CoreSettings.ENCRYPT),
              limitNanos);
      if (rendezvous.holder() >= 0 && hostTimeout.toSeconds() <= KeepAlive.MAX_LIMIT_SECONDS) {
        int seconds = (int) Math.max(2, hostTimeout.toSeconds());
        byte[] frame = encode(new Message.Watch(rendezvous.rank(), seconds));
        connection.watchHost(frame, seconds);
      }
      client = new StoreClient(secret, connection, rendezvous.rank());
      client.reader.start();
      return client;
    } finally {
      if (client == null && connection != null) {
        connection.close();
      }
    }
  }

  public boolean isLost() {
    return lost;
  }

  public Secret secret() {
    return secret;
  }

  /** Sets what runs, on the reader thread, after anything has arrived. */
  public void onArrival(Runnable listener) {
    this.listener = listener;
  }

  /** Sets who hears that the reader thread has ended by an error. The connection is then closed. */
  public void onFailure(Consumer<Throwable> failureListener) {
    this.failureListener = failureListener;
  }

  /** Sends a message, or throws an {@link IllegalArgumentException} if it is over a limit. */
  public void send(Message message) {
    connection.send(encode(message));
  }

  /** Returns the value that a rank has put under a key, or will. */
  public CompletableFuture<byte[]> get(int rank, String key) {
    int id = requestCount.incrementAndGet();
    return request(id, new Get(id, rank, key)).thenApply(List::getFirst);
  }

  /** Adds one of {@code size} values under a key, and returns them all in the order of index. */
  public CompletableFuture<List<byte[]>> gather(
      long team, String key, int size, int index, byte[] value) {
    int id = requestCount.incrementAndGet();
    return request(id, new Gather(id, team, key, size, index, value));
  }

  /** Returns a value for each member of a team that is shrunk, which is empty if it is left out. */
  public CompletableFuture<List<byte[]>> survive(long team, List<Integer> members, boolean insist) {
    int id = requestCount.incrementAndGet();
    return request(id, new Message.Survive(id, team, members, insist));
  }

  /** Stops waiting for a team's gathers, which a failure may have left unfinished. */
  public void forget(long team) {
    for (var each = requests.values().iterator(); each.hasNext(); ) {
      if (each.next().message() instanceof Gather gather && gather.team() == team) {
        each.remove();
      }
    }
  }

  /** See {@link Message.Explain}. */
  public CompletableFuture<List<byte[]>> explain(boolean warning, List<Integer> silent) {
    int id = requestCount.incrementAndGet();
    return request(id, new Message.Explain(id, warning, silent));
  }

  /** Returns the store's time, once it has read all that was sent before. */
  public CompletableFuture<Long> clockNanos() {
    int id = requestCount.incrementAndGet();
    return request(id, new Message.Clock(id))
        .thenApply(values -> new WireReader(values.getFirst()).getLong());
  }

  /**
   * Asks a store for its ranks' states, without joining. There are none while no context is open.
   */
  public static List<RankState> inspect(
      InetSocketAddress address,
      String secret,
      Encryption encryption,
      boolean stacks,
      long limitNanos)
      throws IOException, InterruptedException {
    byte[] answer =
        FrameClient.ask(
            Service.STORE,
            address,
            secret,
            encryption,
            encode(new Message.Inspect(0, stacks)),
            limitNanos);
    return ((Values) MessageCodec.decode(answer)).values().stream().map(RankState::decode).toList();
  }

  /** Returns whether this rank is the first in the job to claim a key. */
  public CompletableFuture<Boolean> claim(String key) {
    int id = requestCount.incrementAndGet();
    return request(id, new Message.Claim(id, key)).thenApply(values -> !values.isEmpty());
  }

  private CompletableFuture<List<byte[]>> request(int id, Message message) {
    byte[] frame = encode(message);
    CompletableFuture<List<byte[]>> answer = new CompletableFuture<>();
    requests.put(id, new Request(message, answer));
    connection.send(frame);
    return answer;
  }

  /** The store would drop a rank for a longer frame, and the job would take that as a death. */
  private static byte[] encode(Message message) {
    byte[] frame = MessageCodec.encode(message);
    if (frame.length > FrameServer.MAX_FRAME_BYTES) {
      throw new IllegalArgumentException(
          "a message of "
              + frame.length
              + " bytes is over the store's limit of "
              + FrameServer.MAX_FRAME_BYTES);
    }
    return frame;
  }

  /**
   * Returns the next message that answers no request, or null. The loss of the store comes last, as
   * the death of rank -1.
   */
  public @Nullable Message poll() {
    return inbox.poll();
  }

  /** As {@link #poll()}, waiting at most the given time. */
  public @Nullable Message poll(long limitNanos) throws InterruptedException {
    return inbox.poll(limitNanos, TimeUnit.NANOSECONDS);
  }

  private void read() {
    try {
      while (!stopped) {
        connection.receive(
            0, frame -> dispatch(MessageCodec.decode(FrameCompression.unpack(frame))));
      }
    } catch (IOException | IllegalArgumentException e) {
      if (!leaving) {
        lost = true;
        dispatch(new Message.Died(-1, String.valueOf(e.getMessage())));
      }
    } catch (RuntimeException | Error e) {
      failureListener.accept(e);
      throw e;
    } finally {
      connection.close();
    }
  }

  private void dispatch(Message message) {
    if (message instanceof Values values) {
      Request request = requests.remove(values.request());
      if (request != null) {
        request.answer().complete(values.values());
      }
    } else {
      inbox.add(message);
    }
    listener.run();
  }

  /**
   * Leaves the job, unless it has, and waits at most so long. The store answers by closing the
   * connection.
   *
   * @return whether the connection has ended, so that nothing more will arrive
   */
  public boolean leave(Duration limit) throws InterruptedException {
    if (!leaving) {
      leaving = true;
      send(new Leave());
    }
    return reader.join(limit);
  }

  /** Leaves the job, and waits a moment for the store's answer. */
  @Override
  public void close() {
    if (!leaving) {
      leaving = true;
      send(new Leave());
      Quietly.join(reader, Duration.ofSeconds(1));
    }
    disconnect();
  }

  /** Drops the connection without leaving, which the other ranks take as this one's death. */
  public void disconnect() {
    stopped = true;
    connection.wake();
    Quietly.join(reader, Duration.ofSeconds(10));
  }
}
