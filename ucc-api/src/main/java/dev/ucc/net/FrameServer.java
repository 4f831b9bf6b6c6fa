package dev.ucc.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A listener that admits holders of a secret and hands their frames to a handler, on one thread.
 */
public final class FrameServer implements AutoCloseable {
  /** Called on the server's thread only. */
  public interface Handler {
    /** Takes a frame. An {@link IllegalArgumentException} drops the connection. */
    void frame(FrameChannel from, byte[] frame);

    /**
     * Reports the end of a connection.
     *
     * @param cause an {@link java.io.EOFException} if the other end has closed it, what {@link
     *     #frame} threw, or what broke it
     */
    void closed(FrameChannel channel, Exception cause);

    /** Does what is due, and returns the milliseconds until more may be, or 0 for never. */
    long tick();
  }

  public static final int MAX_FRAME_BYTES = 1 << 20;

  /** The longest sleep while a handshake's timer runs. */
  private static final long TIMER_MILLIS = 50;

  private final Service service;
  private final String secretText;
  private final Handler handler;
  private final Selector selector;
  private final InetSocketAddress address;
  private final List<ServerPort> ports = new ArrayList<>();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Thread thread;
  private volatile boolean closed;

  // These belong to the server's thread.
  private @Nullable Acceptor<NioEndpoint> acceptor;
  private boolean callersReady;
  private long acceptedNanos;

  /** Holds a descriptor, with which to tell a caller that there is no other. */
  private @Nullable SocketChannel spare;

  /** Serves on bound sockets, which it owns from here on, also if it throws. */
  public FrameServer(
      Service service, List<ServerSocketChannel> listeners, String secretText, Handler handler)
      throws IOException {
    this.service = service;
    this.secretText = secretText;
    this.handler = handler;
    try {
      address = (InetSocketAddress) listeners.getFirst().getLocalAddress();
      for (ServerSocketChannel listener : listeners) {
        listener.configureBlocking(false);
      }
      var _ = OpenFiles.limit();
      spare = SocketChannel.open();
      selector = Selector.open();
      for (ServerSocketChannel listener : listeners) {
        ports.add(new ServerPort(listener, listener.register(selector, SelectionKey.OP_ACCEPT)));
      }
    } catch (IOException e) {
      listeners.forEach(Quietly::close);
      closeSpare();
      throw e;
    }
    thread = Thread.ofPlatform().name("ucc-" + service).daemon().unstarted(this::serve);
  }

  public void start() {
    thread.start();
  }

  /** Returns the address of the first listener. */
  public InetSocketAddress address() {
    return address;
  }

  /** Runs a task on the server's thread. */
  public void execute(Runnable task) {
    tasks.add(task);
    selector.wakeup();
  }

  /** Frees the ports, and keeps the connections. Only {@link Handler#tick} may call this. */
  public void stopListening() {
    if (acceptor != null) {
      acceptor.close();
      acceptor = null;
      try {
        selector.selectNow(_ -> {}); // Only now are the sockets released.
      } catch (IOException _) {
        // The next select fails too, and ends the server.
      }
    }
  }

  /** Serves on other bound sockets after {@link #stopListening}, and returns their addresses. */
  public List<InetSocketAddress> listenAgain(List<ServerSocketChannel> listeners)
      throws IOException {
    ports.clear();
    List<InetSocketAddress> addresses = new ArrayList<>();
    try {
      for (ServerSocketChannel listener : listeners) {
        ports.add(
            new ServerPort(
                listener,
                listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT)));
        addresses.add((InetSocketAddress) listener.getLocalAddress());
      }
    } catch (IOException e) {
      listeners.forEach(Quietly::close);
      throw e;
    }
    acceptor = newAcceptor();
    return addresses;
  }

  private Acceptor<NioEndpoint> newAcceptor() {
    return new Acceptor<>(
        Credentials.of(service, new Secret(secretText)), 0, ports, new Admitter());
  }

  private void serve() {
    try {
      // Loading the cipher is slow, so it happens here, while the caller starts the ranks.
      acceptor = newAcceptor();
      while (!closed) {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
          task.run();
        }
        long waitMillis = handler.tick();
        if (acceptor != null && serveCallers(acceptor)) {
          waitMillis = waitMillis == 0 ? TIMER_MILLIS : Math.min(waitMillis, TIMER_MILLIS);
        }
        if (!closed && tasks.isEmpty()) {
          selector.select(this::handle, waitMillis);
        }
      }
    } catch (IOException e) {
      // Closing every connection below tells the clients that the server is gone.
    } finally {
      for (SelectionKey key : List.copyOf(selector.keys())) {
        Quietly.close(key.channel());
      }
      Quietly.close(selector);
      closeSpare();
    }
  }

  /** Returns whether a timer runs. */
  private boolean serveCallers(Acceptor<NioEndpoint> callers) {
    long now = System.nanoTime();
    if (callersReady || (callers.hasTimers() && now - acceptedNanos >= TIMER_MILLIS * 1_000_000)) {
      callersReady = false;
      acceptedNanos = now;
      callers.advance(now);
      if (callers.lastingFailure() != null) {
        ports.forEach(this::sayFull);
      }
    }
    return callers.hasTimers();
  }

  private void handle(SelectionKey key) {
    if (!(key.attachment() instanceof FrameChannel channel)) {
      callersReady = true;
      return;
    }
    try {
      if (key.isValid() && key.isWritable()) {
        channel.flush();
      }
      for (byte[] frame; key.isValid() && (frame = channel.readFrame()) != null; ) {
        handler.frame(channel, frame);
      }
    } catch (IOException | IllegalArgumentException e) {
      channel.close();
      handler.closed(channel, e);
    }
  }

  private void sayFull(ServerPort port) {
    closeSpare();
    try {
      try (SocketChannel caller = port.socket().accept()) {
        if (caller != null) {
          // Closing with the hello unread would reset the connection.
          caller.configureBlocking(false);
          caller.read(ByteBuffer.allocate(HandshakeMessage.BYTES));
          caller.write(ByteBuffer.wrap(HandshakeMessage.full(service, OpenFiles.limit()).encode()));
        }
      }
      spare = SocketChannel.open();
    } catch (IOException _) {
      // Another thread has taken the descriptor. The next try comes with the timer.
    }
  }

  private void closeSpare() {
    if (spare != null) {
      Quietly.close(spare);
      spare = null;
    }
  }

  private record ServerPort(ServerSocketChannel socket, SelectionKey key)
      implements Acceptor.Port<NioEndpoint> {
    @Override
    public @Nullable NioEndpoint accept() throws IOException {
      SocketChannel caller = socket.accept();
      return caller == null ? null : NioEndpoint.of(caller, key.selector());
    }

    @Override
    public void setAccepting(boolean accepting) {
      key.interestOps(accepting ? SelectionKey.OP_ACCEPT : 0);
    }

    @Override
    public void close() {
      Quietly.close(socket);
    }
  }

  private static final class Admitter implements Acceptor.Owner<NioEndpoint> {
    @Override
    public boolean expects(int caller) {
      return caller == Dialer.ANONYMOUS;
    }

    @Override
    public void admit(int caller, NioEndpoint endpoint) {
      endpoint.key().attach(new FrameChannel(endpoint, MAX_FRAME_BYTES));
    }
  }

  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    Quietly.join(thread, Duration.ofSeconds(10));
  }
}
