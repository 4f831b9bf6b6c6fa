package dev.ucc.managed.quorum;

import dev.ucc.UccException;
import dev.ucc.bootstrap.FrameChannel;
import dev.ucc.bootstrap.FrameClient;
import dev.ucc.bootstrap.FrameServer;
import dev.ucc.bootstrap.Secret;
import dev.ucc.bootstrap.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** Serves a {@link Coordinator} on sockets, from one thread. Thread-safe. */
public final class LighthouseServer implements AutoCloseable {
  private record Socket(FrameChannel channel) implements Line {
    @Override
    public void send(Message message) {
      channel.sendFrame(Codec.encode(message));
    }

    @Override
    public void close() {
      channel.close();
    }
  }

  private final Handler handler;
  private final FrameServer server;

  /** Starts to serve on bound sockets, which it owns from here on. */
  public LighthouseServer(List<ServerSocketChannel> listeners, String secret, Limits limits)
      throws IOException {
    handler = new Handler(limits);
    server = new FrameServer(Service.LIGHTHOUSE, listeners, secret, handler);
    server.start();
  }

  /** Asks the lighthouse at an address once, or throws a {@link UccException}. */
  public static Snapshot query(InetSocketAddress address, String secret, long limitNanos)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    try (FrameClient connection =
        FrameClient.connect(Service.LIGHTHOUSE, List.of(address), new Secret(secret), 0)) {
      connection.send(Codec.encode(new Message.Query()));
      List<Message> answers = new ArrayList<>();
      while (answers.isEmpty()) {
        long leftNanos = limitNanos - (System.nanoTime() - startNanos);
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        if (leftNanos <= 0) {
          throw new IOException("it did not answer in time");
        }
        connection.receive(leftNanos / 1_000_000 + 1, frame -> answers.add(Codec.decode(frame)));
      }
      if (answers.getFirst() instanceof Message.Status status) {
        return status.snapshot();
      }
      throw new IOException("it did not answer with its status");
    } catch (IOException | IllegalArgumentException e) {
      throw new UccException("cannot reach the lighthouse; " + e.getMessage(), e);
    }
  }

  public InetSocketAddress address() {
    return server.address();
  }

  public Snapshot snapshot() {
    return handler.snapshot();
  }

  @Override
  public void close() {
    server.close();
  }

  private static final class Handler implements FrameServer.Handler {
    private final long pulseNanos;
    private final Coordinator coordinator;
    private long tickedNanos = System.nanoTime();

    Handler(Limits limits) {
      pulseNanos = limits.pulseNanos();
      // No lighthouse forms a quorum each microsecond, so the clock is past all earlier ids.
      long firstId = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
      coordinator = new Coordinator(limits, Math.max(1, firstId), tickedNanos);
    }

    synchronized Snapshot snapshot() {
      return coordinator.snapshot(System.nanoTime());
    }

    @Override
    public synchronized void frame(FrameChannel from, byte[] frame) {
      coordinator.receive(new Socket(from), Codec.decode(frame), System.nanoTime());
    }

    @Override
    public synchronized void closed(FrameChannel channel, Exception cause) {
      coordinator.closed(new Socket(channel), System.nanoTime());
    }

    @Override
    public synchronized long tick() {
      long nowNanos = System.nanoTime();
      if (nowNanos - tickedNanos >= pulseNanos) {
        tickedNanos = nowNanos;
        coordinator.tick(nowNanos);
      }
      return (tickedNanos + pulseNanos - nowNanos) / 1_000_000 + 1;
    }
  }
}
