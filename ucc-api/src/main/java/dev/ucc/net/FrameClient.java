package dev.ucc.net;

import dev.ucc.spi.Encryption;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated connection to a {@link FrameServer}. One thread receives and closes; any thread
 * may send, and never blocks.
 */
public final class FrameClient implements AutoCloseable {
  public static final int MAX_FRAME_BYTES = 1 << 28;

  private final Selector selector;
  private final FrameChannel channel;
  private final SocketChannel socket;
  private final Credentials credentials;
  private final Encryption encryption;

  /** A second connection, which breaks if the server's host goes silent. */
  private @Nullable FrameChannel watch;

  private int watchSeconds;

  private FrameClient(
      Selector selector, NioEndpoint endpoint, Credentials credentials, Encryption encryption) {
    this.selector = selector;
    this.credentials = credentials;
    this.encryption = encryption;
    socket = endpoint.socket();
    channel = new FrameChannel(endpoint, MAX_FRAME_BYTES);
  }

  /**
   * Connects. It tries each address once, and then again and again until the given time has passed.
   *
   * @throws IOException with what happened at each address; a {@link Rejection} if all have refused
   */
  public static FrameClient connect(
      Service service,
      List<InetSocketAddress> addresses,
      Secret secret,
      Encryption encryption,
      long limitNanos)
      throws IOException, InterruptedException {
    Credentials credentials = Credentials.of(service, secret);
    Selector selector = Selector.open();
    try {
      return new FrameClient(
          selector,
          dial(selector, credentials, encryption, addresses, limitNanos),
          credentials,
          encryption);
    } catch (IOException | InterruptedException | RuntimeException e) {
      Quietly.close(selector);
      throw e;
    }
  }

  /** Throws as {@link #connect} does. It sends nothing but the handshake, and so needs no TLS. */
  public static void probe(
      Service service, List<InetSocketAddress> addresses, String secret, long limitNanos)
      throws IOException, InterruptedException {
    connect(service, addresses, new Secret(secret), Encryption.NO, limitNanos).close();
  }

  private static NioEndpoint dial(
      Selector selector,
      Credentials credentials,
      Encryption encryption,
      List<InetSocketAddress> addresses,
      long limitNanos)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    var dialer =
        new Dialer<>(
            addresses,
            address -> NioEndpoint.dial(address, selector),
            credentials,
            encryption,
            Dialer.ANONYMOUS,
            0,
            startNanos);
    try {
      while (true) {
        long now = System.nanoTime();
        NioEndpoint endpoint = dialer.advance(now);
        long leftNanos = dialer.hasTriedAll() ? limitNanos - (now - startNanos) : Long.MAX_VALUE;
        if (endpoint != null) {
          return endpoint;
        } else if (Thread.interrupted()) {
          throw new InterruptedException();
        } else if (leftNanos <= 0) {
          throw new IOException("tried " + dialer.status());
        }
        selector.select(
            1 + TimeUnit.NANOSECONDS.toMillis(Math.min(leftNanos, dialer.dueNanos() - now)));
        selector.selectedKeys().clear();
      }
    } catch (Rejection e) {
      throw new Rejection("tried " + e.getMessage());
    } finally {
      dialer.cancel();
    }
  }

  /**
   * If the server is on another host, has {@link #receive} fail once that has been silent for so
   * long. It opens a second connection for that, which carries the given frame and nothing else.
   */
  public void watchHost(byte[] frame, int limitSeconds) throws IOException, InterruptedException {
    InetSocketAddress server = (InetSocketAddress) socket.getRemoteAddress();
    if (server.getAddress().isLoopbackAddress()
        || server.getAddress().equals(socket.socket().getLocalAddress())) {
      return;
    }
    NioEndpoint second =
        dial(
            selector,
            credentials,
            encryption,
            List.of(server),
            TimeUnit.SECONDS.toNanos(limitSeconds));
    watch = new FrameChannel(second, 0);
    watchSeconds = limitSeconds;
    watch.keepAlive(limitSeconds);
    watch.sendFrame(frame);
  }

  /**
   * Sends one frame to a server, and returns the first that comes back.
   *
   * @throws IOException if it cannot be reached, or does not answer in time
   */
  public static byte[] ask(
      Service service,
      InetSocketAddress address,
      String secret,
      Encryption encryption,
      byte[] question,
      long limitNanos)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    try (FrameClient connection =
        connect(service, List.of(address), new Secret(secret), encryption, 0)) {
      connection.send(question);
      List<byte[]> answers = new ArrayList<>();
      while (answers.isEmpty()) {
        long leftNanos = limitNanos - (System.nanoTime() - startNanos);
        if (Thread.interrupted()) {
          throw new InterruptedException();
        } else if (leftNanos <= 0) {
          throw new IOException("it did not answer in time");
        }
        connection.receive(leftNanos / 1_000_000 + 1, answers::add);
      }
      return answers.getFirst();
    }
  }

  public void send(byte[] frame) {
    channel.sendFrame(frame);
  }

  /**
   * Waits for traffic or {@link #wake}, at most the given time unless that is 0, and hands over the
   * frames that have arrived.
   *
   * @throws IOException once the connection has ended
   */
  public void receive(long limitMillis, Consumer<byte[]> receiver) throws IOException {
    if (!channel.hasInput()) {
      selector.select(limitMillis);
    }
    selector.selectedKeys().clear();
    channel.flush();
    for (byte[] frame = channel.readFrame(); frame != null; frame = channel.readFrame()) {
      receiver.accept(frame);
    }
    if (watch != null) {
      checkHost(watch);
    }
  }

  private void checkHost(FrameChannel silent) throws IOException {
    try {
      silent.readFrame();
    } catch (EOFException _) {
      // The server is closing, and the first connection may have more to read.
      silent.close();
      watch = null;
    } catch (IOException e) {
      throw new IOException(KeepAlive.describe(watchSeconds, e), e);
    }
  }

  /** Makes the current or the next {@link #receive} return. */
  public void wake() {
    selector.wakeup();
  }

  @Override
  public void close() {
    channel.close();
    if (watch != null) {
      watch.close();
    }
    Quietly.close(selector);
  }
}
