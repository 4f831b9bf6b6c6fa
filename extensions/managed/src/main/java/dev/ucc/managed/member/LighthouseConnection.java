package dev.ucc.managed.member;

import dev.ucc.managed.protocol.MessageChannel;
import dev.ucc.managed.protocol.QuorumCodec;
import dev.ucc.managed.protocol.QuorumMessage;
import dev.ucc.net.FrameClient;
import dev.ucc.net.Quietly;
import dev.ucc.net.Secret;
import dev.ucc.net.Service;
import dev.ucc.spi.Encryption;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** The thread that keeps a member connected, reads for it and gives it the time. */
final class LighthouseConnection {
  private static final long TICK_MILLIS = 50;

  record Socket(FrameClient connection) implements MessageChannel {
    @Override
    public void send(QuorumMessage message) {
      connection.send(QuorumCodec.encode(message));
    }

    @Override
    public void close() {
      connection.close();
    }
  }

  private final SharedMember member;
  private final MemberListener listener;
  private final List<InetSocketAddress> addresses;
  private final Secret secret;
  private final Encryption encryption;
  private final Thread thread;
  private volatile boolean stopped;

  /** Connects within the limit; from then on the thread tries for as long as the member lasts. */
  LighthouseConnection(
      SharedMember member, MemberListener listener, QuorumClient.Options options, long limitNanos)
      throws IOException, InterruptedException {
    this.listener = listener;
    this.member = member;
    addresses = List.copyOf(options.addresses());
    secret = new Secret(options.secret());
    encryption = options.encryption();
    FrameClient first = dial(limitNanos);
    thread =
        Thread.ofPlatform()
            .name("ucc-quorum-" + options.name())
            .daemon()
            .unstarted(() -> run(first));
  }

  void start() {
    thread.start();
  }

  private FrameClient dial(long limitNanos) throws IOException, InterruptedException {
    return FrameClient.connect(Service.LIGHTHOUSE, addresses, secret, encryption, limitNanos);
  }

  private void run(FrameClient first) {
    try {
      serve(first);
      while (!stopped && !member.call(MemberProtocol::failed)) {
        try {
          serve(dial(0));
        } catch (IOException e) {
          disconnected(e);
        }
        Thread.sleep(TICK_MILLIS);
      }
    } catch (InterruptedException e) {
      // The member has left.
    } finally {
      member.run(m -> m.fail("the connection to the lighthouse has stopped"));
    }
  }

  private void serve(FrameClient connection) {
    try (connection) {
      member.run(m -> m.connected(new Socket(connection), System.nanoTime()));
      while (!stopped) {
        connection.receive(TICK_MILLIS, frame -> receive(connection, frame));
        if (member.call(m -> m.tick(System.nanoTime()))) {
          throw new IOException("it was silent for the heartbeat timeout");
        }
      }
    } catch (IOException | IllegalArgumentException e) {
      disconnected(e);
    }
  }

  private void receive(FrameClient connection, byte[] frame) {
    QuorumMessage message = QuorumCodec.decode(frame);
    if (message instanceof QuorumMessage.StateWanted wanted) {
      // An inspection may take a moment, and heartbeats must go on.
      Thread.ofPlatform()
          .name("ucc-inspect")
          .daemon()
          .start(
              () ->
                  new Socket(connection)
                      .send(
                          new QuorumMessage.State(
                              wanted.serial(), listener.inspect(wanted.stacks()).encode())));
      return;
    }
    member.run(m -> m.receive(message, System.nanoTime()));
    if (message instanceof QuorumMessage.Refused || message instanceof QuorumMessage.Finished) {
      stopped = true;
    }
  }

  private void disconnected(Exception cause) {
    member.run(
        m -> {
          m.disconnected(String.valueOf(cause.getMessage()));
          m.tick(System.nanoTime());
        });
  }

  /** Ends the thread. After a goodbye it first waits for the lighthouse to close. */
  void stop(boolean saidGoodbye) {
    if (Thread.currentThread().equals(thread)) {
      stopped = true;
    } else if (!saidGoodbye || !Quietly.join(thread, Duration.ofSeconds(1))) {
      stopped = true;
      thread.interrupt();
      Quietly.join(thread, Duration.ofSeconds(10));
    }
  }
}
