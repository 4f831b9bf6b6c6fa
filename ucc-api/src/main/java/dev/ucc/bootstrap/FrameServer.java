package dev.ucc.bootstrap;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Queue;
import java.util.SequencedMap;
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

  static final int MAX_FRAME_BYTES = 1 << 20;

  /** Beyond this many, a new connection pushes out the oldest one that has proved nothing. */
  static final int MAX_STRANGERS = 256;

  /** How long a connection has to prove itself. */
  static final Duration STRANGER_LIMIT = Duration.ofSeconds(10);

  private static final long ACCEPT_PAUSE_MILLIS = 50;

  /** For how long accepting must fail before callers are refused. A program may free some files. */
  private static final long FULL_NANOS = Duration.ofSeconds(2).toNanos();

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Stranger(byte[] greeting, long sinceNanos) {}

  private final Service service;
  private final String secretText;
  private final Duration strangerLimit;
  private final Handler handler;
  private final Selector selector;
  private final InetSocketAddress address;
  private final SequencedMap<FrameChannel, Stranger> strangers = new LinkedHashMap<>();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final Thread thread;
  private volatile boolean closed;

  // These belong to the server's thread.
  private final List<SelectionKey> paused = new ArrayList<>();
  private long pausedNanos;
  private boolean failing;
  private long failingSinceNanos;

  /** Holds a descriptor, with which to tell a caller that there is no other. */
  private @Nullable SocketChannel spare;

  /** Serves on bound sockets, which it owns from here on, also if it throws. */
  public FrameServer(
      Service service, List<ServerSocketChannel> listeners, String secretText, Handler handler)
      throws IOException {
    this(service, listeners, secretText, STRANGER_LIMIT, handler);
  }

  FrameServer(
      Service service,
      List<ServerSocketChannel> listeners,
      String secretText,
      Duration strangerLimit,
      Handler handler)
      throws IOException {
    this.service = service;
    this.strangerLimit = strangerLimit;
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
        listener.register(selector, SelectionKey.OP_ACCEPT);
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

  private void serve() {
    try {
      // Loading the cipher is slow, so it happens here, while the caller starts the ranks.
      Secret secret = new Secret(secretText);
      while (!closed) {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
          task.run();
        }
        long waitMillis = handler.tick();
        if (dropStrangers() && waitMillis == 0) {
          waitMillis = strangerLimit.toMillis() / 10 + 1;
        }
        if (!resumeAccepting()) {
          waitMillis =
              waitMillis == 0 ? ACCEPT_PAUSE_MILLIS : Math.min(waitMillis, ACCEPT_PAUSE_MILLIS);
        }
        selector.select(key -> handle(key, secret), waitMillis);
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

  private void handle(SelectionKey key, Secret secret) {
    if (!key.isValid()) {
      return;
    }
    if (!(key.attachment() instanceof FrameChannel channel)) {
      accept(key);
      return;
    }
    try {
      if (key.isWritable()) {
        channel.flush();
      }
      if (admit(channel, secret)) {
        for (byte[] frame = channel.readFrame(); frame != null; frame = channel.readFrame()) {
          handler.frame(channel, frame);
          if (!key.isValid()) {
            return;
          }
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      channel.close();
      if (strangers.remove(channel) == null) {
        handler.closed(channel, e);
      }
    }
  }

  private void accept(SelectionKey listener) {
    try {
      SocketChannel socket = ((ServerSocketChannel) listener.channel()).accept();
      if (socket != null) {
        failing = false;
        greet(socket);
      }
    } catch (IOException _) {
      // Most likely there is no descriptor left. The caller stays queued, and would end each
      // select.
      long now = System.nanoTime();
      failingSinceNanos = failing ? failingSinceNanos : now;
      failing = true;
      while (!strangers.isEmpty()
          && now - strangers.firstEntry().getValue().sinceNanos() > FULL_NANOS / 2) {
        strangers.pollFirstEntry().getKey().close();
      }
      if (now - failingSinceNanos >= FULL_NANOS) {
        refuse((ServerSocketChannel) listener.channel());
      }
      paused.add(listener.interestOps(0));
      pausedNanos = now;
    }
  }

  /** Returns whether no listener is paused any more. */
  private boolean resumeAccepting() {
    if (!paused.isEmpty() && System.nanoTime() - pausedNanos >= ACCEPT_PAUSE_MILLIS * 1_000_000) {
      paused.forEach(listener -> listener.interestOps(SelectionKey.OP_ACCEPT));
      paused.clear();
    }
    return paused.isEmpty();
  }

  private void refuse(ServerSocketChannel listener) {
    closeSpare();
    try {
      try (SocketChannel caller = listener.accept()) {
        if (caller != null) {
          caller.write(ByteBuffer.wrap(Handshake.full(service, OpenFiles.limit())));
        }
      }
      spare = SocketChannel.open();
    } catch (IOException _) {
      // Another thread has taken the descriptor. The next try comes after the pause.
    }
  }

  private void closeSpare() {
    if (spare != null) {
      Quietly.close(spare);
      spare = null;
    }
  }

  private void greet(SocketChannel socket) {
    try {
      socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
      socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
      SelectionKey key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
      FrameChannel channel = new FrameChannel(key, MAX_FRAME_BYTES);
      key.attach(channel);
      byte[] greeting = Handshake.greeting(service);
      strangers.put(channel, new Stranger(greeting, System.nanoTime()));
      channel.send(greeting);
    } catch (IOException _) {
      Quietly.close(socket);
    }
  }

  private boolean admit(FrameChannel channel, Secret secret) throws IOException {
    Stranger stranger = strangers.get(channel);
    if (stranger == null) {
      return true;
    }
    byte[] answer = channel.readExactly(Handshake.ANSWER_BYTES);
    if (answer == null) {
      return false;
    }
    if (!Handshake.admits(service, secret, stranger.greeting(), answer)) {
      channel.send(new byte[Handshake.PROOF_BYTES]);
      throw new IOException("not of this job");
    }
    strangers.remove(channel);
    channel.send(Handshake.serverProof(secret, stranger.greeting(), answer));
    return true;
  }

  /** Drops those over the limits, and returns whether any remain. */
  private boolean dropStrangers() {
    long now = System.nanoTime();
    while (!strangers.isEmpty()
        && (strangers.size() > MAX_STRANGERS
            || now - strangers.firstEntry().getValue().sinceNanos() > strangerLimit.toNanos())) {
      strangers.pollFirstEntry().getKey().close();
    }
    return !strangers.isEmpty();
  }

  @Override
  public void close() {
    closed = true;
    selector.wakeup();
    Quietly.join(thread, Duration.ofSeconds(10));
  }
}
