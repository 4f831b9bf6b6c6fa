package dev.ucc.managed.lighthouse;

import dev.ucc.UccException;
import dev.ucc.managed.protocol.Limits;
import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.managed.protocol.Snapshot;
import dev.ucc.monitor.RankState;
import dev.ucc.net.FrameChannel;
import dev.ucc.net.FrameClient;
import dev.ucc.net.FrameServer;
import dev.ucc.net.Quietly;
import dev.ucc.net.Service;
import dev.ucc.spi.Encryption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Serves a {@link Coordinator} on sockets, from one thread. Thread-safe. */
public final class LighthouseServer implements AutoCloseable {
  private record Socket(FrameChannel channel) implements MessageChannel {
    @Override
    public void send(QuorumMessage message) {
      channel.sendFrame(QuorumCodec.encode(message));
    }

    @Override
    public void close() {
      channel.close();
    }
  }

  private final Journal journal;
  private final Handler handler;
  private final FrameServer server;

  /**
   * What a lighthouse knows of earlier ones at its address.
   *
   * @param mayExist false if its port was a free one, which no member can know
   * @param folder where they have kept their job's past, if anywhere
   * @param newJob whether to forget that past
   */
  public record Predecessors(boolean mayExist, @Nullable Path folder, boolean newJob) {
    public static final Predecessors NONE = new Predecessors(false, null, false);
  }

  /** Starts to serve on bound sockets, which it owns from here on. */
  public LighthouseServer(
      List<ServerSocketChannel> listeners, String secret, Limits limits, Predecessors earlier)
      throws IOException {
    Path folder = earlier.folder();
    int port = listeners.getFirst().socket().getLocalPort();
    try {
      journal =
          folder != null
              ? LighthouseFile.in(folder, port, secret, earlier.newJob())
              : Journal.none(earlier.mayExist() ? Journal.Certainty.NONE : Journal.Certainty.EXACT);
    } catch (IOException e) {
      listeners.forEach(Quietly::close);
      throw new UccException(
          "the lighthouse cannot keep its job's past: "
              + (e.getClass().equals(IOException.class) ? e.getMessage() : e),
          e);
    }
    handler = new Handler(limits, journal);
    server = new FrameServer(Service.LIGHTHOUSE, listeners, secret, handler);
    server.start();
  }

  /** Asks the lighthouse at an address once, or throws a {@link UccException}. */
  public static Snapshot query(
      InetSocketAddress address, String secret, Encryption encryption, long limitNanos)
      throws InterruptedException {
    return ask(
            address,
            secret,
            encryption,
            new QuorumMessage.Query(),
            QuorumMessage.Status.class,
            limitNanos)
        .snapshot();
  }

  /** As {@link #query}, for what the members are doing. */
  public static List<RankState> inspect(
      InetSocketAddress address,
      String secret,
      Encryption encryption,
      boolean stacks,
      long limitNanos)
      throws InterruptedException {
    return ask(
            address,
            secret,
            encryption,
            new QuorumMessage.Inspect(stacks),
            QuorumMessage.States.class,
            limitNanos)
        .states()
        .stream()
        .map(RankState::decode)
        .toList();
  }

  private static <T> T ask(
      InetSocketAddress address,
      String secret,
      Encryption encryption,
      QuorumMessage question,
      Class<T> answer,
      long limitNanos)
      throws InterruptedException {
    try {
      return answer.cast(
          QuorumCodec.decode(
              FrameClient.ask(
                  Service.LIGHTHOUSE,
                  address,
                  secret,
                  encryption,
                  QuorumCodec.encode(question),
                  limitNanos)));
    } catch (IOException | IllegalArgumentException | ClassCastException e) {
      throw new UccException("cannot reach the lighthouse; " + e.getMessage(), e);
    }
  }

  public InetSocketAddress address() {
    return server.address();
  }

  public Snapshot snapshot() {
    return handler.snapshot();
  }

  /** Returns whether any member has ever joined. */
  public boolean hasHadMembers() {
    return handler.ask(Coordinator::hasHadMembers);
  }

  /** Returns whether the job's state is lost, with no checkpoint to go back to. */
  public boolean hasLostState() {
    return handler.ask(Coordinator::hasLostState);
  }

  /** Says that a member's process has ended with success: unless others go on, the job is over. */
  public void memberSucceeded() {
    server.execute(handler::succeeded);
  }

  @Override
  public void close() {
    server.close();
    journal.close();
  }

  private static final class Handler implements FrameServer.Handler {
    private final long pulseNanos;
    private final Coordinator coordinator;
    private final MemberSurveys surveys = new MemberSurveys();
    private long tickedNanos = System.nanoTime();

    Handler(Limits limits, Journal journal) {
      pulseNanos = limits.pulseNanos();
      // No lighthouse forms a quorum each microsecond, so the clock is past all earlier ids.
      long firstId = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
      coordinator = new Coordinator(limits, journal, Math.max(1, firstId), tickedNanos);
    }

    synchronized boolean ask(Predicate<Coordinator> question) {
      return question.test(coordinator);
    }

    synchronized void succeeded() {
      coordinator.succeeded(System.nanoTime());
    }

    synchronized Snapshot snapshot() {
      return coordinator.snapshot(System.nanoTime());
    }

    @Override
    public synchronized void frame(FrameChannel from, byte[] frame) {
      QuorumMessage message = QuorumCodec.decode(frame);
      long now = System.nanoTime();
      if (message instanceof QuorumMessage.Inspect question) {
        surveys.inspect(
            new Socket(from),
            question.stacks(),
            coordinator.members(),
            coordinator.lastQuorum(),
            now);
      } else if (message instanceof QuorumMessage.State answer) {
        surveys.answer(new Socket(from), answer, now);
      } else {
        coordinator.receive(new Socket(from), message, now);
      }
    }

    @Override
    public synchronized void closed(FrameChannel channel, Exception cause) {
      surveys.forget(new Socket(channel));
      coordinator.closed(new Socket(channel), System.nanoTime());
    }

    @Override
    public synchronized long tick() {
      long nowNanos = System.nanoTime();
      surveys.tick(nowNanos);
      if (nowNanos - tickedNanos >= pulseNanos) {
        tickedNanos = nowNanos;
        coordinator.tick(nowNanos);
      }
      return (tickedNanos + pulseNanos - nowNanos) / 1_000_000 + 1;
    }
  }
}
