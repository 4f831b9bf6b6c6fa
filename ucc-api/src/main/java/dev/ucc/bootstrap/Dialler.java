package dev.ucc.bootstrap;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Connects to a {@link FrameServer}, which may not be listening yet. */
final class Dialler {
  private static final int ATTEMPT_MILLIS = 3000;
  private static final long MAX_PAUSE_MILLIS = 500;

  private Dialler() {}

  /** Tries the addresses in turn, again and again, and returns an authenticated socket. */
  static SocketChannel dial(
      Service service, List<InetSocketAddress> addresses, Secret secret, long limitNanos)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    Map<String, String> outcomes = new LinkedHashMap<>();
    for (long pauseMillis = 5; ; pauseMillis = Math.min(2 * pauseMillis, MAX_PAUSE_MILLIS)) {
      boolean hope = false;
      for (InetSocketAddress address : addresses) {
        try {
          return attempt(service, address, secret);
        } catch (IOException e) {
          if (OpenFiles.areExhausted(e)) {
            throw e;
          }
          hope |= !(e instanceof Rejection);
          outcomes.put(Rendezvous.format(address), String.valueOf(e.getMessage()));
        }
      }
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      if (!hope || System.nanoTime() - start >= limitNanos) {
        throw hope ? new IOException("tried " + outcomes) : new Rejection("tried " + outcomes);
      }
      TimeUnit.MILLISECONDS.sleep(pauseMillis);
    }
  }

  private static SocketChannel attempt(Service service, InetSocketAddress given, Secret secret)
      throws IOException {
    // A name may come into being later, as a pod's does.
    InetSocketAddress address =
        given.isUnresolved()
            ? new InetSocketAddress(given.getHostString(), given.getPort())
            : given;
    if (address.isUnresolved()) {
      throw new IOException("the host name is unknown");
    }
    byte[] ownGreeting = Handshake.greeting(service);
    SocketChannel channel = SocketChannel.open();
    try {
      Socket socket = channel.socket();
      socket.connect(address, ATTEMPT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.setSoTimeout(ATTEMPT_MILLIS);
      DataInputStream in = new DataInputStream(socket.getInputStream());
      byte[] greeting = read(in, Handshake.GREETING_BYTES);
      int version = Handshake.version(service, greeting);
      if (version == Handshake.FULL) {
        throw new Rejection(
            "it cannot take the connection: "
                + OpenFiles.describe(Handshake.limitOfFull(greeting)));
      } else if (version != Handshake.VERSION) {
        throw new Rejection(
            version < 0
                ? "something other than a " + service + " listens there"
                : "it speaks protocol " + version + ", and this rank " + Handshake.VERSION);
      }
      byte[] answer = Handshake.answer(secret, greeting, ownGreeting);
      socket.getOutputStream().write(answer);
      if (!MessageDigest.isEqual(
          read(in, Handshake.PROOF_BYTES), Handshake.serverProof(secret, greeting, answer))) {
        throw new Rejection("it has another secret, so it belongs to another job");
      }
      return channel;
    } catch (IOException e) {
      Quietly.close(channel);
      throw e;
    }
  }

  private static byte[] read(DataInputStream in, int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new IOException("it closed the connection");
    }
    return bytes;
  }
}
