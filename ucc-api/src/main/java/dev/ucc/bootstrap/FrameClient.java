package dev.ucc.bootstrap;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Consumer;

/**
 * An authenticated connection to a {@link FrameServer}. One thread receives and closes; any thread
 * may send, and never blocks.
 */
public final class FrameClient implements AutoCloseable {
  static final int MAX_FRAME_BYTES = 1 << 28;

  private final Selector selector;
  private final FrameChannel channel;

  private FrameClient(SocketChannel socket) throws IOException {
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
  }

  /** Makes the current or the next {@link #receive} return. */
  public void wake() {
    selector.wakeup();
  }

  @Override
  public void close() {
    channel.close();
    Quietly.close(selector);
  }
}
