package dev.ucc.bootstrap;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An authenticated connection to a {@link FrameServer}. One thread receives and closes; any thread
 * may send, and never blocks.
 */
public final class FrameClient implements AutoCloseable {
  static final int MAX_FRAME_BYTES = 1 << 28;

  private final Selector selector;
  private final FrameChannel channel;
  private final SocketChannel socket;

  /** A second connection, which breaks if the server's host goes silent. */
  private @Nullable FrameChannel watch;

  private int watchSeconds;

  private FrameClient(SocketChannel socket) throws IOException {
    this.socket = socket;
    socket.configureBlocking(false);
    selector = Selector.open();
    channel = new FrameChannel(socket.register(selector, SelectionKey.OP_READ), MAX_FRAME_BYTES);
  }

  /**
   * Connects, and starts no further round of attempts after the given time.
   *
   * @throws IOException with what happened at each address
   */
  public static FrameClient connect(
      Service service, List<InetSocketAddress> addresses, Secret secret, long limitNanos)
      throws IOException, InterruptedException {
    SocketChannel socket = Dialler.dial(service, addresses, secret, limitNanos);
    try {
      return new FrameClient(socket);
    } catch (IOException e) {
      Quietly.close(socket);
      throw e;
    }
  }

  /**
   * If the server is on another host, has {@link #receive} fail once that has been silent for so
   * long. It opens a second connection for that, which carries the given frame and nothing else.
   */
  void watchHost(Service service, Secret secret, byte[] frame, int limitSeconds)
      throws IOException, InterruptedException {
    InetSocketAddress server = (InetSocketAddress) socket.getRemoteAddress();
    if (server.getAddress().isLoopbackAddress()
        || server.getAddress().equals(socket.socket().getLocalAddress())) {
      return;
    }
    SocketChannel second =
        Dialler.dial(service, List.of(server), secret, TimeUnit.SECONDS.toNanos(limitSeconds));
    watch =
        new FrameChannel(
            second.configureBlocking(false).register(selector, SelectionKey.OP_READ), 0);
    watchSeconds = limitSeconds;
    watch.keepAlive(limitSeconds);
    watch.sendFrame(frame);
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
    selector.select(limitMillis);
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
